"""Predicted against gold timelines, as the official scripts score them. Imports neither torch nor AllenNLP."""
