"""Judges: models that answer typed questions about a text."""
