"""Checks: each is one class in this package and one line in `registry`."""
