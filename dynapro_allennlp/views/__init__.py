"""Results for people to read. Imports neither torch nor AllenNLP."""
