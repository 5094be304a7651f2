import re

from hypothesis import given
from hypothesis import strategies as st

from goldgate.verify.change import FileChange, Hunk, added_file
from goldgate.verify.judging import CHUNK_CHARACTERS, split_change

LIMIT = 400
shapes = st.lists(st.tuples(st.sampled_from("+-   "), st.integers(0, 12) | st.integers(0, 400)), max_size=25)


def file_of(number, hunks):
    """Every word is unique, so that a dropped stretch cannot be mistaken for another."""
    words = (f"w{number}n{count}" for count in range(10**6))
    lines = [[sign + " ".join(next(words) for _ in range(size)) for sign, size in hunk] for hunk in hunks]
    return FileChange(f"{number}.py", f"{number}.py", tuple(Hunk(1, 1, hunk) for hunk in lines))


@given(st.lists(st.lists(shapes, max_size=3), max_size=3))
def test_chunks_fit_carry_their_header_and_drop_nothing(shape):
    files = [file_of(number, hunks) for number, hunks in enumerate(shape)]
    chunks = split_change(files, LIMIT)
    for chunk in chunks:
        assert len(chunk.text) <= LIMIT
        assert chunk.text.startswith(f"--- a/{chunk.file}\n+++ b/{chunk.file}\n")
    for file in files:
        sent = [line for chunk in chunks if chunk.file == file.path for line in chunk.text.splitlines()[2:]]
        changed = [line for hunk in file.hunks for line in hunk.lines if line[0] != " "]
        assert signed_words(changed) <= signed_words(sent)
        assert {line for line in changed if len(line) < LIMIT // 2} <= set(sent)


def signed_words(lines):
    return {(line[0], word) for line in lines for word in line[1:].split()}


def test_text_on_a_cut_in_one_long_line_is_whole_in_some_chunk():
    needle = "N" * 200
    for offset in range(19_600, 20_100, 37):
        chunks = split_change([added_file("a.txt", "." * offset + needle + "." * 5000)])
        assert max(len(chunk.text) for chunk in chunks) <= CHUNK_CHARACTERS
        assert any(needle in chunk.text for chunk in chunks)


def test_a_hunk_that_fits_alone_is_not_cut():
    hunks = tuple(Hunk(start, start, [f"+{start} " + "x" * 100] * 120) for start in (1, 500))
    chunks = split_change([FileChange("a.py", "a.py", hunks)])
    assert [(chunk.line, chunk.text.count("xx\n")) for chunk in chunks] == [(1, 120), (500, 120)]


def test_unchanged_lines_far_from_an_edit_are_not_sent():
    lines = [f" line {number}" for number in range(1, 100)]
    lines[49] = "+new"
    (chunk,) = split_change([FileChange("a.py", "a.py", (Hunk(1, 1, lines),))])
    assert (chunk.line, re.findall(r"line (\d+)", chunk.text)) == (50, ["47", "48", "49", "51", "52", "53"])
