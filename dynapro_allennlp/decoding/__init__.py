"""Evidence to timelines."""
