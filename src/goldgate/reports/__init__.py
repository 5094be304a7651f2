"""Renderers of a verdict. They calculate nothing."""
