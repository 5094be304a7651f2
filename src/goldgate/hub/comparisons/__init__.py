"""Stored runs side by side, and shadow replays."""
