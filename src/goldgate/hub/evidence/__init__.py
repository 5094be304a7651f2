"""Derives the evidence page from stored records. `build.evidence_for` is the way in."""
