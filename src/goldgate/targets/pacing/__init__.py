"""Finds the pace that a provider allows, and holds calls to it."""
