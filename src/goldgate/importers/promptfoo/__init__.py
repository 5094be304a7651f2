"""Turns a promptfoo project into goldgate.toml and suites, keeping what each test means."""
