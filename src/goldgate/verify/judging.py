"""Puts every question about every chunk to a judge."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from goldgate.judge.questions import Answer, Judge, JudgeError, Score, YesNo
from goldgate.phrasing import listed, one_line
from goldgate.records.results import Attempt
from goldgate.verify.change import FileChange
from goldgate.verify.chunks import CHUNK_CHARACTERS, Chunk, split_change
from goldgate.verify.questions import Question

MOST_FAILURES = 5
"""After this many failed chunks the verdict is settled, and more calls would only cost."""


class Ruling(NamedTuple):
    chunk: Chunk
    answers: dict[str, Answer]
    """Empty when the judge failed."""
    failure: str | None = None
    attempts: tuple[Attempt, ...] = ()


def ask_judge(
    judge: Judge, files: Sequence[FileChange], questions: Sequence[Question], concurrency: int
) -> list[Ruling]:
    """`files` must be masked already."""
    # Whether an edit is unrelated depends on what else changed.
    paths = one_line(listed([file.path for file in files], 20))[:1000]
    preface = f"Part of a code change, as a unified diff. The whole change touches: {paths}\n\n"
    chunks = split_change(files, CHUNK_CHARACTERS - len(preface))
    typed = [
        Score(item.id, item.ask, item.levels) if item.levels else YesNo(item.id, item.ask, yes_fails=True)
        for item in questions
    ]
    return asyncio.run(_ask_all(judge, preface, chunks, typed, concurrency))


async def _ask_all(
    judge: Judge, preface: str, chunks: list[Chunk], questions: Sequence[YesNo | Score], concurrency: int
) -> list[Ruling]:
    slots = asyncio.Semaphore(concurrency)
    failures = 0

    async def ask(chunk: Chunk) -> Ruling:
        nonlocal failures
        async with slots:
            if failures >= MOST_FAILURES:
                return Ruling(chunk, {}, f"not asked after {MOST_FAILURES} failures")
            try:
                judgement = await judge.ask(preface + chunk.text, questions)
            except JudgeError as error:
                failures += 1
                return Ruling(chunk, {}, str(error), error.attempts)
            return Ruling(chunk, judgement.answers, None, judgement.attempts)

    try:
        await judge.open()
        return await asyncio.gather(*map(ask, chunks))
    finally:
        await judge.close()
