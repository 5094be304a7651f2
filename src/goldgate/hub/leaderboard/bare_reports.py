"""Tells whoever posts a report as it is how to submit it."""

from contextlib import suppress

import msgspec

from goldgate.hub.refusals import RefusedError
from goldgate.reports.json_report import REPORT_SCHEMA


class _Document(msgspec.Struct):
    schema: str


def refuse_bare_report(body: bytes) -> None:
    schema = None
    with suppress(ValueError, RecursionError):
        schema = msgspec.json.decode(body, type=_Document).schema
    if schema == REPORT_SCHEMA:
        raise RefusedError(
            "The body is a report by itself, which does not say whose answers it holds. "
            'Post {"model": "NAME", "report": REPORT} to /api/v1/projects/PROJECT/submissions.'
        )
