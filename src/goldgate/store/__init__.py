"""Run files and baselines on disk."""
