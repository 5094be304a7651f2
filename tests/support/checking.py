"""Applies one check, written as in a suite, to one answer."""

import asyncio
from pathlib import Path

import msgspec

from goldgate.checks.base import Context, Resources
from goldgate.checks.registry import check_class
from goldgate.checks.scoring import apply_check, grade
from goldgate.config import Config
from goldgate.records.cases import Case
from goldgate.records.responses import Response
from goldgate.records.results import Exchange


def build(kind, **settings):
    return msgspec.convert({"kind": kind, **settings}, check_class(kind))


def outcome(kind, answer, context=None, **settings):
    response = answer if isinstance(answer, Response) else Response(answer)
    return apply_check(build(kind, **settings), response, context or context_with())


def score(kind, answer, context=None, **settings):
    return outcome(kind, answer, context, **settings).score


def case_score(case, response):
    return asyncio.run(grade(case, Exchange([response]), Resources(Config(Path())))).score


def context_with(**measurements):
    return Context(Case("case"), "question", **measurements)
