"""Brings in other tools' projects as suites, and their results as runs."""
