"""A run as it stands under today's calibrations, which may have been made or have lapsed since."""

from msgspec.structs import replace

from goldgate.config import Config
from goldgate.records.results import Result
from goldgate.store.run_file import RunFile


def as_calibrated_now(run: RunFile, config: Config) -> RunFile:
    def revise(result: Result) -> Result:
        for outcome in result.checks:
            if outcome.judge:
                from goldgate.evidence.calibration import enforce
                from goldgate.judge.calibrations import read_calibrations

                return enforce(result, read_calibrations(config), config.file.policy.min_kappa)
        return result

    return replace(run, revise=revise)
