"""`dynapro train`: from a file of labelled procedures to a model, with no config to write."""
