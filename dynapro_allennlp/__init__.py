"""Tracks what happens to each entity at each step of a procedure.

The import hook loads this file whenever Python starts, so it imports nothing.
"""
