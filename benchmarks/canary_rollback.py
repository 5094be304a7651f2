"""How long a failing green, or one whose watcher was killed, keeps a pinned visitor.

    python -m benchmarks.canary_rollback [--trials 10]

Needs nginx. Every limit is the default, and the times are taken at the visitor.
"""

import argparse
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from goldgate.canary.settings import CanarySettings
from tests.support.canary import Site

DEFAULTS = CanarySettings(blue=1, green=2)
HEALTHY_REQUESTS = 200


def after_a_breach(site, watcher, cookie):
    """From the answer that takes green's error rate over the limit."""
    for _ in range(HEALTHY_REQUESTS - 1):
        site.visit(cookie)
    site.green.behaviour, errors = 500, 0
    while errors / (HEALTHY_REQUESTS + errors) <= DEFAULTS.max_error_rate:
        errors += site.visit(cookie).status == 500
    return seconds_until_blue(site, cookie)


def after_a_kill(site, watcher, cookie):
    watcher.kill()
    return seconds_until_blue(site, cookie)


def seconds_until_blue(site, cookie):
    began = time.monotonic()
    while site.visit(cookie).app != "blue":
        time.sleep(0.01)
    return time.monotonic() - began


def trial(measure):
    with tempfile.TemporaryDirectory() as folder, closing(Site(Path(folder))) as site:
        limits = {name: getattr(DEFAULTS, name) for name in ("min_requests", "max_slowdown", "lease_seconds")}
        watcher = site.start(**limits)
        return measure(site, watcher, site.cookie_on("green"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=10)
    trials = parser.parse_args().trials
    for name, measure in (("breach to blue", after_a_breach), ("kill -9 to blue", after_a_kill)):
        seconds = [trial(measure) for _ in range(trials)]
        print(f"{name}: median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s, n={trials}")


if __name__ == "__main__":
    main()
