"""What AllenNLP needs on a current stack, and nothing about procedures."""
