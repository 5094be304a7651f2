"""Targets: whatever answers a case."""
