"""Runs a suite against a target: `plan`, `scheduler`, `calling`, `results`, and `execution` to record it."""
