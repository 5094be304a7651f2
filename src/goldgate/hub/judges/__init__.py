"""Judges on the hub: their verdicts, people's labels, and the calibrations that decide whether they count."""
