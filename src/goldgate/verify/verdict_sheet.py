"""A judge's verdicts, kept for people to label and for `goldgate calibrate --pairs` to measure."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from goldgate.analysis.calibration import calibrated_name
from goldgate.errors import InputError
from goldgate.verify.judging import JudgedChunk
from goldgate.verify.settings import VerifyPlan


def append_verdicts(path: Path, model: str, rulings: Sequence[JudgedChunk], plan: VerifyPlan) -> None:
    """Appends, since a calibration needs more changes than one."""
    rows = [
        {
            "schema": "goldgate.verdict/v1",
            "question": id_,
            "human": "",
            "judge": "fail" if plan.questions[id_].fires_at(float(answer.value)) else "pass",
            "model": calibrated_name(model, answer.served_as),
            "rubric_hash": plan.questions[id_].rubric_hash,
            "change": ruling.chunk.text,
        }
        for ruling in rulings
        for id_, answer in ruling.answers.items()
    ]
    try:
        with path.open("ab") as sheet:
            sheet.write(msgspec.json.Encoder().encode_lines(rows))
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from error
