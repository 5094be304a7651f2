"""The files that `goldgate init` writes."""
