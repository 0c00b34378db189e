"""Instances to tracked procedures."""
