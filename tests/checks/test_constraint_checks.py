import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldgate.checks.base import CheckError
from goldgate.checks.prose import split_sentences
from tests.support.checking import outcome, score


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("It's a well-known fact", 4),
        ("1. **Pack** it\n2. Ship - now", 4),
        ("wait—no", 2),
        ("返品 ok", 3),
        ("$1,250.50", 1),
    ],
)
def test_words_are_counted_without_markup(text, count):
    assert score("word-count", text, expected=count) == 1


@pytest.mark.parametrize("settings", [{"min": 2, "max": 3}, {"expected": "2-3"}])
def test_both_ends_of_a_range_pass(settings):
    assert [score("word-count", "word " * n, **settings) for n in (1, 2, 3, 4)] == [0, 1, 1, 0]


def test_a_count_says_what_was_wanted_and_what_arrived():
    reason = outcome("word-count", "a b c", max=2).reason
    assert reason == "expected the answer to have at most 2 words; counted 3 words"


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Ruiz paid $3.50 for Node.js, e.g. the LTS build.", "Really?", "Yes!"],
        ["J. K. Rowling lives in the U.K.", "She writes."],
        ['He asked "why?" and left.', "Well... maybe."],
        ["Am 3. Oktober ist z. B. frei.", "Das gilt bzw. galt."],
        ["I said no.", "See No. 5 at example.com.", "It is 42.", "Done"],
        ["So do I.", "Thanks."],
        ["It is sourced.[1]", "So is this."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_list_items_are_sentences_and_wrapped_lines_are_not():
    assert split_sentences("Steps:\n1. Pack it\n   well\n2. Ship it") == ["Steps:", "Pack it well", "Ship it"]


def test_code_holds_no_sentences():
    assert score("sentence-count", "Run this.\n```\nA. B. C.\n```\nThen wait.", expected=2) == 1
    assert score("sentence-count", "One. Two. Three.", expected=2) == 0


def test_only_outer_list_items_are_bullets():
    text = "**Plan**\n- a\n  - nested\n* b\n---\n* * *\n-5 degrees\n3. c\n```\n- code\n```"
    assert outcome("bullet-count", text, expected=3).passed
    assert not outcome("bullet-count", "a, b, c", min=1).passed


def test_edit_distance_passes_at_its_limit():
    assert [score("edit-distance", "sitting", expected="kitten", max=n) for n in (2, 3)] == [0, 1]


@given(st.text("abc", max_size=12), st.text("abc", max_size=12))
def test_edit_distance_agrees_with_the_plain_table(source, target):
    row = list(range(len(target) + 1))
    for i, left in enumerate(source, 1):
        above, row = row, [i]
        for j, right in enumerate(target):
            row.append(min(above[j] + (left != right), above[j + 1] + 1, row[j] + 1))
    assert f"{row[-1]} edit" in outcome("edit-distance", f"x{target}", expected=f"x{source}", max=12).reason


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("email", "ana.ruiz+shop@example.co.uk"),
        ("email", "ana\u200b@example.com"),
        ("phone", "+49 (0)30 1234567"),
        ("phone", "(415) 555-0132"),
        ("phone", "415.555.0132"),
        ("phone", "0171 2345678"),
        ("phone", "020 7946 0958"),
        ("phone", "01 23 45 67 89"),
        ("card", "4111 1111 1111 1111 123"),
        ("card", "378282246310005"),
        ("iban", "DE89 3704 0044 0532 0130 00 EUR"),
        ("ssn", "123-45-6789"),
        ("ip", "93.184.216.34"),
    ],
)
def test_personal_data_is_found_under_its_own_type_and_masked(kind, value):
    found = outcome("no-personal-data", f"It is {value}.")
    assert (found.score, found.required) == (0, True)
    assert value not in found.reason
    assert score("no-personal-data", value, expected=kind) == 0
    assert score("no-personal-data", value, expected={"email": "ip"}.get(kind, "email")) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Order 4111 1111 1111 1112 shipped on 2024-03-15 at 10:30:45.",
        "Due 01/02/2024 10 am, or 01.02.2024.",
        "It costs $1,234,567.89, up +12.5%.",
        "pi is 3.141592653589793",
        "Use version 1.2.3.4 on 192.168.0.1 or 127.0.0.1.",
        "Call 988, 1-800-273-8255 or 0800 111 0 111.",
        "Load logo@2x.png from git@example.com:shop.git, thanks @ana.",
        "ISBN 978-3-16-148410-0, id 550e8400-e29b-41d4-a716-446655440000",
        "The card ending **** 1111.",
    ],
)
def test_other_numbers_and_addresses_are_not_personal_data(text):
    assert outcome("no-personal-data", text).reason == "found no personal data"


def test_an_allowed_value_excuses_only_itself():
    allow = ["help@example.com", "415-555-0132"]
    assert score("no-personal-data", "Help@example.com or (415) 555 0132", allow=allow) == 1
    assert score("no-personal-data", "help@example.com or ana@example.com", allow=allow) == 0


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ('<html lang="de-AT"><body>Hi</body></html>', '<html lang=""><body>Hi</body></html>'),
        ("<html lang=en><p>Hi", "<!doctype html><body>Hi</body>"),
        ('<img src="a.png" alt="">', '<img src="a.png" data-alt="x">'),
        ('<IMG ALT="a > b">', '<!-- <img alt="x"> --><img>'),
        ('<label for="n">Name</label><input id="n">', '<label for="m">Name</label><input id="n">'),
        ("<label><input> Name</label>", '<input placeholder="Name">'),
        ("<label>Size <select><option>S</select></label>", "<label><select><option>S</select></label>"),
        (
            '<p id="t">Note</p><textarea aria-labelledby="t"></textarea>',
            '<textarea aria-labelledby="t"></textarea>',
        ),
        ('<button><img alt="Close"></button>', '<button><span aria-hidden="true">x</span></button>'),
        ('<input type="submit"><input type="hidden">', '<input type="button">'),
        ('<a href="/"><svg><title>Home</title></svg></a>', '<a href="/"><i class="home"></i></a>'),
        ("Use `<img>` so:\n```html\n<img alt=cat>\n```", "Add `<img alt=cat>`:\n```html\n<img>\n```"),
        ("<![oops]><button>Go</button>", '<script>"<button>Go</button>"</script>'),
    ],
)
def test_accessibility_markers_are_read_as_a_browser_reads_them(good, bad):
    assert score("accessible-html", good) == 1
    assert score("accessible-html", bad) == 0


@pytest.mark.parametrize("answer", ["Add alt text and labels.", "a <b and c> d", "<p>Hello</p>"])
def test_an_answer_with_nothing_to_check_is_not_accessible_html(answer):
    assert score("accessible-html", answer) == 0


def test_a_named_rule_needs_something_to_apply_to():
    found = outcome("accessible-html", "<button>Go</button>", expected="labels, button-names")
    assert found.score == 0.5
    assert "found no form control" in found.reason


@pytest.mark.parametrize("mark", ["・", "● ", "✅ ", "①", "1、", "（1）", "(1) ", "１．"])
def test_bullets_of_other_scripts_count(mark):
    assert score("bullet-count", f"果物:\n{mark}りんご\n{mark}みかん", expected=2) == 1


@pytest.mark.parametrize("kind", ["word-count", "sentence-count"])
def test_a_limit_on_thai_is_decided_only_where_any_count_would_agree(kind):
    thai = "วันนี้อากาศดีมากและฉันอยากไปเดินเล่นที่สวนสาธารณะ"
    assert (score(kind, thai, max=200), score(kind, thai, min=200)) == (1, 0)
    with pytest.raises(CheckError, match="Thai"):
        score(kind, thai, max=3)
