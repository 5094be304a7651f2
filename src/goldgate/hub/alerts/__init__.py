"""Alerts: when one is raised or resolved, and how it is sent."""
