"""Derives the evidence page from stored records. `build.build_evidence` is the way in."""
