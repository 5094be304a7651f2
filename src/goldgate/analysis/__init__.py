"""Totals, statistics, the gate and caveats. Pure: no clock, network or disk."""
