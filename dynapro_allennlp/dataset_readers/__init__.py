"""Procedures to instances."""
