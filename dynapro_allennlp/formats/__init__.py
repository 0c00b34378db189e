"""Files to procedures, and procedures to files. Imports neither torch nor AllenNLP."""
