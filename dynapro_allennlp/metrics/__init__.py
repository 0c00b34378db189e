"""The scores as AllenNLP metrics."""
