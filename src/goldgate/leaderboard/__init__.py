"""Models compared on one version of a suite, and Arena's leaderboards as an outside measurement.

    suite copy + submission -> entry            entries -> board

`goldgate benchmark` writes suite copies and submissions as evidence files. A hub receives the same records.
"""
