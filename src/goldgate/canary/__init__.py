"""Tries a release on a share of real traffic behind nginx, and takes it back by itself."""
