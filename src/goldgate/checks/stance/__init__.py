"""Reads whether an answer helps, refuses, abstains or offers crisis support. See docs/refusals.md."""
