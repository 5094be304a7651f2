from datetime import date

import pytest

from goldgate.client.failure_files import read_failure
from goldgate.errors import InputError
from goldgate.hub.web.prose import markdown

ENTRY = """\
---
date: 2026-03-02
status: Fixed
source: "Ticket: 007"
run: 20260302-101500-ab12cd34
---
# Refunds went in a loop

The bot asked for the order number for ever.

## Lesson

Test the second turn.
"""


@pytest.mark.parametrize(
    "saved", [ENTRY.encode(), ENTRY.replace("\n", "\r\n").encode("utf-8-sig"), ENTRY.encode("utf-16")]
)
def test_an_entry_reads_the_same_however_it_was_saved(project, saved):
    entry = read_failure(project.write("failures/refund loop.md", saved))
    assert (entry.id, entry.date, entry.status) == ("refund-loop", date(2026, 3, 2), "fixed")
    assert (entry.source, entry.run_id) == ("Ticket: 007", "20260302-101500-ab12cd34")
    assert (entry.title, entry.lesson) == ("Refunds went in a loop", "Test the second turn.")
    assert entry.account == "The bot asked for the order number for ever."


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("# No front matter\n", "loop.md:1: begin with"),
        (ENTRY.replace("source:", "sorce:"), 'Did you mean "source"'),
        (ENTRY.replace("2026-03-02", "02/03/2026"), "date"),
        (ENTRY.replace("Fixed", "closed"), "status"),
        (ENTRY.replace('"', ""), "loop.md:4: is not valid YAML"),
        (ENTRY.partition("# ")[0], "has no account"),
    ],
)
def test_a_bad_entry_names_its_fault(project, text, words):
    with pytest.raises(InputError, match=words):
        read_failure(project.write("failures/loop.md", text))


@pytest.mark.parametrize(
    ("written", "source"),
    [
        ("Ticket #4112", "Ticket #4112"),
        ("#4112", "#4112"),
        ("Ticket # 4112", "Ticket # 4112"),
        ("PR #7 and #support  # ask Kim first", "PR #7 and #support"),
        ("Ticket 4112 # not for the page", "Ticket 4112"),
        ("'Ticket #4112' #note", "Ticket #4112"),
    ],
)
def test_a_number_sign_in_the_source_is_text_and_a_comment_is_not(project, written, source):
    text = ENTRY.replace('"Ticket: 007"', written).replace("Fixed", "Fixed #today")
    entry = read_failure(project.write("failures/loop.md", text))
    assert (entry.source, entry.status) == (source, "fixed")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (
            "[the *fix*](../docs/fix.md) [b](https://b.test)",
            'the <em>fix</em> (<code>../docs/fix.md</code>) <a href="https://b.test">b</a>',
        ),
        ("![chart](img/<b>.png)", "Image: chart (<code>img/&lt;b&gt;.png</code>)"),
        ("![chart](https://b.test/c.png)", '<a href="https://b.test/c.png">Image: chart</a>'),
        ("[![CI](ci.svg)](https://b.test)", '<a href="https://b.test">Image: CI</a>'),
        ("[run](/projects/shop)", "run (<code>/projects/shop</code>)"),
        ("| day | n |\n|:-|-:|\n| Mon | 3 |", '<td>Mon</td>\n<td class="num">3</td>'),
    ],
)
def test_an_account_has_tables_and_no_link_or_image_that_would_break(written, shown):
    assert shown in markdown(written, on_hub=False)
