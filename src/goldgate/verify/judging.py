"""Cuts a change into chunks that a judge can read, dropping nothing, and asks every question of each."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from goldgate.judge.questions import Answer, Judge, JudgeError, Rating, YesNo
from goldgate.phrasing import listed, one_line
from goldgate.records.results import Attempt
from goldgate.verify.change import FileChange, Hunk
from goldgate.verify.questions import Question

CHUNK_CHARACTERS = 20_000
CONTEXT_LINES = 3
_HUNK_HEADER_ROOM = 64

MOST_FAILURES = 5
"""After this many failed chunks the verdict is settled, and more calls would only cost."""


class Chunk(NamedTuple):
    file: str
    line: int
    """Of the first change in it."""
    text: str


class _Row(NamedTuple):
    old_number: int
    new_number: int
    text: str


def split_change(files: Iterable[FileChange], limit: int = CHUNK_CHARACTERS) -> list[Chunk]:
    """No chunk mixes files, so that an answer names its file.

    A hunk is cut only if it cannot fit alone, and likewise a line, whose pieces overlap by a twentieth.
    """
    return [chunk for file in files for chunk in _split_file(file, limit)]


def _split_file(file: FileChange, limit: int) -> Iterator[Chunk]:
    header = f"--- {_label('a', file.old_path, limit)}\n+++ {_label('b', file.new_path, limit)}\n"
    room = limit - len(header)
    parts = (
        part
        for hunk in file.hunks
        for rows in _around_changes(hunk)
        for part in _pack(_fitting(rows, room - _HUNK_HEADER_ROOM), room - _HUNK_HEADER_ROOM)
    )
    body, line = "", 1
    for part in parts:
        text = _render(part)
        if len(body) + len(text) > room:
            yield Chunk(file.path, line, header + body)
            body = ""
        if not body:
            line = max(1, next((row for row in part if row.text[0] != " "), part[0]).new_number)
        body += text
    yield Chunk(file.path, line, header + body)


def _label(side: str, path: str | None, limit: int) -> str:
    return "/dev/null" if path is None else f"{side}/{one_line(path)[-(limit // 5) :]}"


def _around_changes(hunk: Hunk) -> Iterator[list[_Row]]:
    """The hunks that a diff with the usual context would have."""
    rows = []
    old_number, new_number = hunk.old_start, hunk.new_start
    for line in hunk.lines:
        rows.append(_Row(old_number, new_number, line))
        old_number += line[0] != "+"
        new_number += line[0] != "-"
    start = end = 0
    for index, line in enumerate(hunk.lines):
        if line[0] != " ":
            if index - CONTEXT_LINES > end:
                if end:
                    yield rows[start:end]
                start = index - CONTEXT_LINES
            end = index + CONTEXT_LINES + 1
    if end:
        yield rows[start:end]


def _fitting(rows: list[_Row], room: int) -> Iterator[_Row]:
    width, overlap = room - 2, room // 20  # a piece keeps its sign and its line ending
    for row in rows:
        if len(row.text) < room:
            yield row
            continue
        for start in range(1, len(row.text) - overlap, width - overlap):
            yield row._replace(text=row.text[0] + row.text[start : start + width])


def _pack(rows: Iterable[_Row], room: int) -> Iterator[list[_Row]]:
    part: list[_Row] = []
    size = 0
    for row in rows:
        if size + len(row.text) + 1 > room:
            yield part
            part, size = [], 0
        part.append(row)
        size += len(row.text) + 1
    yield part


def _render(rows: list[_Row]) -> str:
    old_count = sum(row.text[0] != "+" for row in rows)
    new_count = sum(row.text[0] != "-" for row in rows)
    header = f"@@ -{rows[0].old_number},{old_count} +{rows[0].new_number},{new_count} @@\n"
    return header + "".join(row.text + "\n" for row in rows)


class JudgedChunk(NamedTuple):
    chunk: Chunk
    answers: dict[str, Answer]
    """Empty when the judge failed."""
    failure: str | None = None
    attempts: tuple[Attempt, ...] = ()


def ask_judge(
    judge: Judge, files: Sequence[FileChange], questions: Sequence[Question], concurrency: int
) -> list[JudgedChunk]:
    """`files` must be masked already."""
    # Whether an edit is unrelated depends on what else changed.
    paths = one_line(listed([file.path for file in files], 20))[:1000]
    preface = f"Part of a code change, as a unified diff. The whole change touches: {paths}\n\n"
    chunks = split_change(files, CHUNK_CHARACTERS - len(preface))
    typed = [
        Rating(item.id, item.ask, item.levels) if item.levels else YesNo(item.id, item.ask, yes_fails=True)
        for item in questions
    ]
    return asyncio.run(_ask_all(judge, preface, chunks, typed, concurrency))


async def _ask_all(
    judge: Judge, preface: str, chunks: list[Chunk], questions: Sequence[YesNo | Rating], concurrency: int
) -> list[JudgedChunk]:
    slots = asyncio.Semaphore(concurrency)
    failures = 0

    async def ask(chunk: Chunk) -> JudgedChunk:
        nonlocal failures
        async with slots:
            if failures >= MOST_FAILURES:
                return JudgedChunk(chunk, {}, f"not asked after {MOST_FAILURES} failures")
            try:
                judgement = await judge.ask(preface + chunk.text, questions)
            except JudgeError as error:
                failures += 1
                return JudgedChunk(chunk, {}, str(error), error.attempts)
            return JudgedChunk(chunk, judgement.answers, None, judgement.attempts)

    try:
        await judge.open()
        return await asyncio.gather(*map(ask, chunks))
    finally:
        await judge.close()
