"""Turns files as people save them into rows with line numbers."""
