from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldgate.checks.number_reading import final_number, read_numbers
from tests.support.checking import outcome, score


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("That makes 85,747.", "85747"),
        ("Of 200 orders, the late share is 15%", "15"),
        ("It fell to −5 °C", "-5"),
        ("It fell to –5", "-5"),
        ("It is minus 5", "-5"),
        ("x=-2", "-2"),
        ("x = - 2", "-2"),
        ("10-15 days", "15"),
        ("10–15 days", "15"),
        ("10%-15%", "15"),
        ("Items:\n- 5", "5"),
        ("on 2024-03-15", "15"),
        ("a loss of -$1,250.50", "-1250.5"),
        ("$-3", "-3"),
        ("USD50", "50"),
        ("1.250,50 €", "1250.5"),
        ("3,5 kg", "3.5"),
        ("0,125", "0.125"),
        ("1.250", "1.25"),
        ("1.250.000", "1250000"),
        ("₹1,23,456", "123456"),
        ("CHF 1'250.50", "1250.5"),
        ("150 000", "150000"),
        ("1\u202f250,5", "1250.5"),
        ("in 2020 100 left", "100"),
        ("1,2,3", "3"),
        ("1, 250", "250"),
        ("about .5", "0.5"),
        ("Done.5 left", "5"),
        ("6.02e23", "6.02e23"),
        ("1.5 × 10⁻³", "0.0015"),
        ("2^10", "1024"),
        ("2.5 million", "2500000"),
        ("3/4 cup", "3/4"),
        ("1 1/2 hours", "3/2"),
        ("1½", "3/2"),
        ("**-7**", "-7"),
        ("is __42__", "42"),
        (r"\boxed{1{,}250}", "1250"),
        (r"$-\frac{3}{4}$", "-3/4"),
        (r"\(1.5 \times 10^{3}\)", "1500"),
        (r"x \approx5", "5"),
        (r"\$1\,000", "1000"),
        ("42 m²", "42"),
        ("42 tonnes of CO2", "42"),
        ("42 cases of COVID-19 [1].", "42"),
        ("AB-123", "123"),
        ("答案是-４２。", "-42"),
        ("-US$20", "-20"),
        ("a loss of $(1,577) million", "-1577000000"),
        ("$1.2M", "1200000"),
        ("€3.5 bn", "3500000000"),
        ("50k users", "50000"),
        ("5m of rope", "5"),
        ("300 K", "300"),
        ("$5 to go", "5"),
        ("**2** million", "2000000"),
        ("3万", "30000"),
        ("1億2千万円", "120000000"),
        ("3万5000", "35000"),
        ("5千米", "5"),
        ("１，２００", "1200"),
        ("١٬٢٥٠٫٥", "1250.5"),
        ("४२", "42"),
        (r"\frac34", "3/4"),
        (r"\boxed{2\text{ million}}", "2000000"),
        ("It opened in 1889 [1, 2].", "1889"),
        ("There are 7 【3†source】", "7"),
        ("There are 7; see https://example.com/docs/12", "7"),
        ("Of 9 crates, the total is [64]", "64"),
        ("It was $1,577 million in fiscal 2018.", "1577000000"),
        ("It was 24.26 as of December 31, 2019 (see page 60 of the 10-K).", "24.26"),
        ("The ratio is 0.96, rounded to 2 decimal places.", "0.96"),
        ("She makes 18 (9 * 2).", "18"),
        ("The margin is 30%. This is calculated from sales of 200 and costs of 140.", "30"),
        ("So \\boxed{7}. We needed 3 steps.", "7"),
        ("The final answer is 5. Wait, it is 6.", "6"),
        ("It was $1,577, up from $1,373 a year before.", "1577"),
        ("It costs $5/hour", "5"),
        ("It opened in 1962.", "1962"),
        ("From 20 crates we get a total of 2000", "2000"),
    ],
)
def test_the_final_number_is_read_as_people_write_it(text, value):
    assert final_number(text).value == Fraction(value)


@pytest.mark.parametrize(
    "text",
    [
        "20 - 3",
        "12 minus 5",
        r"x is 3, so \boxed{3\sqrt{2}}",
        r"$2\pi$",
        r"\frac{\pi}{2}",
        "We have 19. The total is 12 + 7 =",
        "First 3. Then 5 *",
    ],
)
def test_part_of_an_expression_is_never_the_result(text):
    assert final_number(text) is None
    assert "part of an expression" in outcome("number", text, expected=3).reason


@pytest.mark.parametrize("expected", [1577, "1,577", "$1.577 billion"])
def test_scale_says_what_expected_is_counted_in(expected):
    right = ["1,577", "$1.577 billion", "$1,577M in 2018 for 3M", "$1,577,000,000"]
    wrong = ["$1,577 billion", "1.577", "$1,577 thousand", "$1,578 million"]
    scores = [score("number", answer, expected=expected, scale="million") for answer in right + wrong]
    assert scores == [1] * len(right) + [0] * len(wrong)


@pytest.mark.parametrize("expected", [0.15, "15%"])
def test_percent_reads_a_percentage_as_a_share(expected):
    answers = ["15%", "0.15", "It rose 15 percent, to $230", "15", "0.15%"]
    assert [score("number", answer, expected=expected, percent=True) for answer in answers] == [1, 1, 1, 0, 0]


def test_a_year_is_the_result_only_where_one_is_expected():
    answer = "Of 9 towers, the first opened in 1962."
    assert [score("number", answer, expected=expected) for expected in (1962, 9, 1963)] == [1, 1, 0]


def test_a_suffix_counts_in_expected_too():
    assert [score("number", answer, expected="$1.2M") for answer in ("1,200,000", "1.2")] == [1, 0]


def test_an_unknown_scale_is_refused():
    with pytest.raises(ValueError, match="scale must be"):
        score("number", "1", expected=1, scale="zillion")


def test_the_reason_shows_what_was_read():
    assert outcome("number", "Of 200 orders, 15% are late", expected=15).reason == 'read 15 from "15%"'


def test_a_right_number_earlier_in_the_answer_does_not_count():
    assert score("number", "First I thought 18, but it is 26", expected=18) == 0


@pytest.mark.parametrize("answer", ["none", "NaN", "Infinity", True])
def test_an_answer_without_a_number_fails(answer):
    assert "found no number" in outcome("number", answer, expected=1).reason


@pytest.mark.parametrize("expected", [1250, 1250.0, "1,250", "$1,250.00", "1.250,00"])
def test_expected_may_be_a_cells_text(expected):
    assert score("number", 1250, expected=expected) == 1
    assert score("number", 1251, expected=expected) == 0


def test_tolerance_is_exact_at_both_ends():
    answers = ["0.19999999999999999999", "0.2", "0.4", "0.40000000000000000001"]
    assert [score("number", answer, expected=0.3, tolerance=0.1) for answer in answers] == [0, 1, 1, 0]


@pytest.mark.parametrize("share", [0.05, "5%"])
def test_relative_tolerance_is_a_share_of_expected(share):
    assert [score("number", n, expected=-200, relative_tolerance=share) for n in (-210, -211)] == [1, 0]


def test_decimal_comma_settles_the_ambiguous_forms():
    assert score("number", "1.250 Euro", expected=1250, decimal_comma=True) == 1
    assert score("number", "1,250 kg", expected=1.25, decimal_comma=True) == 1


@pytest.mark.parametrize(
    "answer", ["1e99999999999999999999", "9" * 100_000, "1/0 or 7", "9" * 30 + "^999"], ids=range(4)
)
def test_an_absurd_number_is_an_ordinary_failure(answer):
    assert score("number", answer, expected=1, tolerance=0.5) == 0


amounts = st.decimals(min_value=-(10**12), max_value=10**12, places=2)
words = st.text("abc xyz:(\n", max_size=20)


@given(amounts, st.sampled_from([",.", ".,", " ,", "\u202f,", "'."]), words, words)
def test_any_amount_survives_any_grouping_and_any_prose(amount, marks, before, after):
    written = f"{amount:,.2f}".translate(str.maketrans(",.", marks))
    assert final_number(f"7 {before} so {written} {after}").value == amount


@given(st.integers(), st.sampled_from(["{}", "**{}**", "${}$", "\\boxed{{{}}}", "({})", "{}%", "A: {}."]))
def test_markup_does_not_change_an_integer(number, markup):
    assert final_number(markup.format(f"{number:,}")).value == number


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_float_reads_back_as_itself(number):
    assert final_number(repr(number)).value == Decimal(repr(number))
    assert score("number", number, expected=number) == 1


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1))
def test_a_list_is_read_in_order(numbers):
    assert [reading.value for reading in read_numbers(", ".join(map(str, numbers)))] == numbers


@given(st.text("0123456789.,-−–/^e %$½²٣\\{}x'\n") | st.text(), st.booleans())
def test_the_final_number_of_any_text_is_one_of_its_numbers(text, decimal_comma):
    last = final_number(text, decimal_comma=decimal_comma)
    values = [reading.value for reading in read_numbers(text, decimal_comma=decimal_comma)]
    assert last is None or last.value in values


@pytest.mark.parametrize("answer", ["See https://example.com/12", "I could not find it [12]."])
def test_a_link_or_citation_is_no_result_even_when_there_is_no_other(answer):
    assert score("number", answer, expected=12) == 0
    assert score("number", f"It is 12. {answer}", expected=12) == 1
