"""Takes runs in, stores them, and shows them and their cases."""
