"""What changed between builds or models: comparisons of runs, and shadow replays."""
