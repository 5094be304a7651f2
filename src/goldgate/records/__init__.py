"""Frozen types shared by every layer. docs/formats.md describes the ones that are stored."""
