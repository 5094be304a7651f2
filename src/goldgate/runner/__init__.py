"""Runs a suite against a target."""
