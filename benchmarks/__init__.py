"""Scripts that measure accuracy and speed. Run them from the repository's root, as `python -m benchmarks.NAME`."""
