"""Records in, tracked procedures out."""
