"""Deterministic answers, one module a family of rules. `answering` puts them together."""
