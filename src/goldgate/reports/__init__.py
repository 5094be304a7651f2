"""Builders say what a report holds, as a `document.Document`. One renderer for each format lays it out."""
