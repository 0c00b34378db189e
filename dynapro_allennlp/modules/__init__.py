"""The parts that a config puts together into a model."""
