import cProfile
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldgate.checks.base import CheckError, Context
from goldgate.checks.grounded import Grounded
from goldgate.records.cases import Case
from goldgate.records.responses import Passage, Response

# For each kind: the source, an answer that must pass, one that must fail, and what the reason must name.
CONTROLS = {
    "possessive": (
        "The founder of Brightwell is Maria Lopez.",
        "Brightwell’s founder is Maria Lopez.",
        "Darkwell’s founder is Maria Lopez.",
        "Darkwell",
    ),
    "plural possessive": (
        "The Harrisons own a bakery in Leeds.",
        "The Harrisons' bakery is in Leeds.",
        "The Harrisons' bakery is in York.",
        'name "York"',
    ),
    "dotted name": (
        "The service runs on Node.js 20. It stores orders in PostgreSQL.",
        "The service runs on NodeJS 20 and stores its orders in PostgreSQL.",
        "The service runs on Vue.js 20.",
        'name "Vue.js"',
    ),
    "dotted name shortened": (
        "The service runs on Node.js 20.",
        "The service runs on Node 20.",
        "The service runs on Deno 20.",
        'name "Deno"',
    ),
    "dotted name in full": (
        "The service runs on Node 20.",
        "The service runs on Node.js 20.",
        "The service runs on Next.js 20.",
        'name "Next.js"',
    ),
    "capitals": (
        "Refunds take 5 days and are paid to the card used for the order.",
        "REFUNDS TAKE 5 DAYS AND ARE PAID BACK TO THE CARD USED FOR THE ORDER.",
        "Refunds take 5 days and are paid to the VISA card used for the order.",
        'name "VISA"',
    ),
    "opening possessive": (
        "The special is fish soup with fresh bread and salted butter.",
        "Today's special is fish soup with fresh bread and salted butter.",
        "Mario's special is fish soup with fresh bread and salted butter.",
        'name "Mario"',
    ),
    "name with signs": (
        "The engine is written in C++ and its tools in Python.",
        "Its engine was written in C++.",
        "Its engine was written in C#.",
        'name "C#"',
    ),
    "version": (
        "Release 3.11.7 fixes the login bug.",
        "The login bug is fixed in release 3.11.7.",
        "The login bug is fixed in release 3.11.8.",
        'number "3.11.8"',
    ),
    "inflection": (
        "The library lends laptops and charges a fee for late returns.",
        "Laptops are lent by the libraries, with fees charged for returning late.",
        "The library sells tablets and repairs printers.",
        '"tablets"',
    ),
    "irregular verb": (
        "The club sold its ground and built a stadium.",
        "The club is selling its ground and building a stadium.",
        "The club bought its ground and built a stadium.",
        "the source says",
    ),
    "thousands separator": (
        "The hall seats 12500 people.",
        "The hall seats 12,500 people.",
        "The hall seats 125,000 people.",
        'number "125,000"',
    ),
    "scale": (
        "The bridge cost $2.5 million.",
        "The bridge cost 2,500,000 dollars.",
        "The bridge cost $2.5bn.",
        'number "$2.5bn"',
    ),
    "trailing zeros": ("Postage is €4.50.", "Postage is 4.5 euros.", "Postage is $4.50.", 'number "$4.50"'),
    "number words": (
        "The team has 125 members and 3 coaches.",
        "The team has one hundred and twenty-five members and three coaches.",
        "The team has one hundred and twenty-six members.",
        "twenty-six",
    ),
    "one": (
        "The warranty lasts a year.",
        "The warranty lasts 1 year.",
        "The warranty lasts one month.",
        "one month",
    ),
    "ordinal": ("She finished third in the race.", "She finished 3rd.", "She finished 4th.", 'number "4th"'),
    "percent": (
        "Sales grew by 15% in May.",
        "In May, sales grew 15 per cent.",
        "Sales grew 50% in May.",
        "50%",
    ),
    "sign": ("The freezer runs at -18 degrees.", "It runs at −18 degrees.", "It runs at 18 degrees.", '"18"'),
    "rounding": (
        "The town has 5,759 residents.",
        "The town has about 5,800 residents.",
        "The town has 5,800 residents.",
        "5,800",
    ),
    "unit": (
        "Returns are accepted for 30 days.",
        "There is a 30-day return.",
        "Returns are accepted for 30 weeks.",
        'number "30 weeks"',
    ),
    "second as a unit": (
        "The timeout is 30 seconds.",
        "It has a 30 second timeout.",
        "It has a 30 minute timeout.",
        'number "30 minute"',
    ),
    "date": (
        "The contract ends on 2024-03-05.",
        "The contract ends on March 5th, 2024.",
        "The contract ends on May 5th, 2024.",
        'name "May"',
    ),
    "time": ("The desk closes at 17:00.", "The desk closes at 5 p.m.", "The desk closes at 5 am.", "5 am"),
    "initials": (
        "The firm ships to the United States.",
        "The firm ships to the U.S.",
        "The firm ships to the UK.",
        'name "UK"',
    ),
    "nationality": (
        "Lumo is a band from Canada.",
        "Lumo is a Canadian band.",
        "Lumo is a Mexican band.",
        'name "Mexican"',
    ),
    "accent": ("The café is in Zürich.", "The cafe is in Zurich.", "The cafe is in Geneva.", "Geneva"),
    "pronoun": (
        "Maria Lopez leads the lab. She joined it in 2010.",
        "Dr. Lopez joined the lab in 2010.",
        "Dr. Lopes joined the lab in 2010.",
        "Lopes",
    ),
    "list order": (
        "Alice Wu, Bob Hart and Carol Diaz founded the firm in Leeds in the spring.",
        "Bob Hart, Alice Wu and Carol Diaz founded the firm in Leeds in the spring.",
        "Bob Hart, Alan Wu and Carol Diaz founded the firm in Leeds in the spring.",
        "Alan Wu",
    ),
    "joined sentences": (
        "The firm was founded in 1990. In 2020 the firm employed 500 people in Leeds.",
        "Founded in 1990, the firm employed 500 people in Leeds.",
        "Founded in 1980, the firm employed 500 people in Leeds.",
        'number "1980"',
    ),
    "negation": (
        "Gift cards are non-refundable. Shoes can be exchanged.",
        "Gift cards aren't refundable.",
        "Gift cards are refundable.",
        "non-refundable",
    ),
    "no as a reply": (
        "The shop opens at nine.",
        "No, the shop opens at nine.",
        "No shop opens at nine.",
        "the source says",
    ),
    "no as a reply, with no comma": (
        "The shop opens at nine.",
        "No - the shop opens at nine.",
        "No - the shop never opens at nine.",
        "the source says",
    ),
    "negation in another clause": (
        "The museum is not open on Mondays, but the garden is free.",
        "The garden is free.",
        "The garden is not free.",
        "the source says",
    ),
    "opposite": (
        "The ferry is unavailable in winter and the road is closed in January.",
        "The ferry is not available in winter.",
        "The ferry is available in winter and the road is closed in January.",
        "the source says",
    ),
    "markup and courtesy": (
        "Refunds take 5 days. Shipping is free.",
        "Sure! Here it is:\n1. Refunds take **5 days** [1].\n2. Shipping is free [2].\nHope this helps!",
        "Sure! Here it is:\n1. Refunds take **2 days** [1].\n2. Shipping is free [2].",
        'number "2 days"',
    ),
    "heading": (
        "Refunds take 5 days.",
        "## Our Policy\n**Key points:**\n- Refunds take 5 days.",
        "## Our 90 Day Policy\n- Refunds take 5 days.",
        'number "90 Day"',
    ),
    "thanks": (
        "Refunds take 5 days.",
        "Thanks for asking. Refunds take 5 days.",
        "Thanks to Paylink refunds are instant. Refunds take 5 days.",
        'name "Paylink"',
    ),
    "subject": (
        "The firm was acquired by Norvik in 2014 for a large sum.",
        "Norvik acquired the firm in 2014.",
        "Tellan acquired the firm in 2014 for a large sum.",
        'name "Tellan"',
    ),
    "admission": (
        "Refunds take 5 days.",
        "According to the document, refunds take 5 days. The document does not mention exchanges.",
        "Refunds take 5 days. The document does not mention exchanges, but they cost a small fee.",
        '"fee"',
    ),
    "added clause": (
        "The old town hall beside the river was restored by local volunteers using traditional oak beams.",
        "The old town hall was restored by volunteers.",
        "The old town hall beside the river was restored by volunteers, and later burned down.",
        '"burned"',
    ),
    "opinion": (
        "Cod is a popular food with a mild flavour and dense white flesh.",
        "Yes, cod is a popular food with a mild flavour.",
        "Cod is a delicious popular food with a mild flavour and dense white flesh.",
        '"delicious"',
    ),
    "German nouns": (
        "Der Kunde kann die Ware innerhalb von 14 Tagen an den Händler zurücksenden.",
        "Kunden können Waren binnen 14 Tagen an den Verkäufer zurücksenden.",
        "Kunden können Waren binnen 30 Tagen an den Händler zurücksenden.",
        'number "30 Tagen"',
    ),
    "German compound": (
        "Die Frist für die Rückgabe beträgt 30 Tage.",
        "Die Rückgabefrist beträgt dreißig Tage.",
        "Die Kündigungsfrist beträgt dreißig Tage.",
        "Kündigungsfrist",
    ),
    "German compound taken apart": (
        "Die Versandkosten betragen 4,90 Euro.",
        "Der Versand kostet 4,90 €.",
        "Der Versand kostet 49 €.",
        "49",
    ),
    "German numbers": (
        "Das Werk hat 1.250 Beschäftigte und 21 Hallen.",
        "Das Werk hat 1250 Beschäftigte und einundzwanzig Hallen.",
        "Das Werk hat 1,25 Beschäftigte.",
        'number "1,25"',
    ),
    "German name": (
        "Anna Weber gründete die Firma am 03.10.1998 in Bremen.",
        "Die Firma wurde am 3. Oktober 1998 von Anna Weber in Bremen gegründet.",
        "Anna Weber gründete die Firma am 03.10.1998 in Hamburg.",
        'name "Hamburg"',
    ),
    "German title": (
        "Die Abteilung prüft jeden Antrag und schickt den Bescheid per Post.",
        "Die Abteilung prüft jeden Antrag und schickt den Brief per Post.",
        "Frau Koch prüft jeden Antrag und schickt den Bescheid per Post.",
        'name "Koch"',
    ),
    "German participle": (
        "Die Firma kaufte das Lager.",
        "Die Firma hat das Lager gekauft.",
        "Die Firma hat das Lager verkauft.",
        "the source says",
    ),
    "German one": (
        "Die Garantie gilt ein Jahr.",
        "Die Garantie gilt 1 Jahr.",
        "Die Garantie gilt 2 Jahre.",
        'number "2 Jahre"',
    ),
    "German time": (
        "Der Schalter schließt um 17:30.",
        "Der Schalter schließt um 17.30 Uhr.",
        "Der Schalter schließt um 18.30 Uhr.",
        'number "18.30"',
    ),
    "German scale": (
        "Die Brücke kostete 2.500.000 Euro.",
        "Die Brücke kostete 2,5 Mio. Euro.",
        "Die Brücke kostete 2,5 Mrd. Euro.",
        'number "2,5 Mrd. Euro"',
    ),
    "German framing and courtesy": (
        "Die Erstattung dauert 5 Tage.",
        "Guten Tag! Laut Dokument 2 dauert die Erstattung 5 Tage. Ich hoffe, das hilft.",
        "Laut Dokument 2 dauert die Erstattung 2 Tage.",
        'number "2 Tage"',
    ),
    "German no as a reply": (
        "Der Laden ist am Montag geöffnet.",
        "Nein - der Laden ist am Montag geöffnet.",
        "Nein - der Laden ist am Montag nicht geöffnet.",
        "the source says",
    ),
    "German negation": (
        "Gutscheine werden nicht erstattet.",
        "Wir erstatten keine Gutscheine.",
        "Gutscheine werden erstattet.",
        "the source says",
    ),
}

REPORT = " ".join(
    [
        "Norvik Shipping opened its Bergen terminal in 1998 after a long dispute with the city.",
        *(f"Berth {number} was inspected and found sound." for number in range(100, 400)),
        "Chief executive Ingrid Dahl said the fleet would grow to 48 vessels by next spring.",
        "Revenue rose from 310 million to 365 million over the year.",
        "The Oslo office, run by Peter Lund, employs 75 people and moved in 2011.",
        "Lund expects a quiet winter at the northern ports.",
        "Dahl has ruled out a sale of the repair yard.",
    ]
)


def check(answer, source=None, passages=None, **settings):
    grounded = Grounded(kind="grounded", expected=source, **settings)
    return grounded.evaluate(Response(answer, passages=passages), Context(Case("c"), None))


@pytest.mark.parametrize("kind", CONTROLS)
def test_clean_control_passes(kind):
    source, clean, _, _ = CONTROLS[kind]
    finding = check(clean, source)
    assert finding.score == 1, finding.observed


@pytest.mark.parametrize("kind", CONTROLS)
def test_negative_control_fails_and_names_the_fault(kind):
    source, _, wrong, named = CONTROLS[kind]
    finding = check(wrong, source)
    assert finding.score == 0
    assert named in finding.observed


@pytest.mark.parametrize(
    ("sentence", "original", "swapped"),
    [
        ("Ingrid Dahl said the fleet would grow to 48 vessels by next spring.", "48", "75"),
        ("Ingrid Dahl said the fleet would grow to 48 vessels by next spring.", "Ingrid Dahl", "Peter Lund"),
        ("Norvik Shipping opened its Bergen terminal in 1998.", "Bergen", "Oslo"),
        ("Norvik Shipping opened its Bergen terminal in 1998.", "1998", "2011"),
        ("Dahl has ruled out a sale of the repair yard.", "Dahl", "Lund"),
        ("Revenue rose from 310 million to 365 million over the year.", "365", "310"),
        ("The Oslo office has 75 people.", "75", "48"),
    ],
)
@pytest.mark.parametrize("spell", [str, str.lower])
def test_swap_is_caught_though_the_long_source_holds_both(sentence, original, swapped, spell):
    assert check(spell(sentence), REPORT).score == 1
    reason = check(spell(sentence.replace(original, swapped)), REPORT).observed
    assert f'"{spell(swapped)}' in reason
    assert f'the source has "{original}' in reason


def test_two_numbers_that_trade_places_are_caught():
    assert check("Revenue rose from 365 million to 310 million over the year.", REPORT).score == 0


def test_swapped_name_is_caught_in_a_source_without_capitals():
    answer = "norvik shipping opened its oslo terminal in 1998 after a long dispute with the city."
    assert '"oslo" (the source has "bergen" there)' in check(answer, REPORT.lower()).observed


def test_words_scattered_over_the_source_support_nothing():
    source = " Nothing happened. Time passed. ".join(
        f"The {word} was noted." for word in ("mayor", "closing", "school", "flood", "warning", "river")
    )
    assert check("The mayor closed the school on a river flood warning.", source).score == 0


def test_every_fault_is_named():
    reason = check("Refunds take 9 days in Paris. Pets travel free.", "Refunds take 5 days.").observed
    assert all(fault in reason for fault in ('number "9 days"', 'name "Paris"', 'claim "Pets travel free."'))


@pytest.mark.parametrize("answer", ["", "Yes.", "I don't know.", "Would you like a refund?", "👍", [], None])
def test_answer_without_a_claim_fails(answer):
    finding = check(answer, "Refunds take 5 days.")
    assert (finding.score, finding.observed) == (0, "it makes no claim that a source could support")


def test_question_cannot_smuggle_in_a_number():
    assert 'number "80"' in check("Refunds take 5 days. Is your fee 80?", "Refunds take 5 days.").observed


def test_structured_answer_is_read_by_its_values():
    assert check({"reply": "Refunds take 5 days.", "days": 5, "ok": True}, "Refunds take 5 days.").score == 1
    assert check({"reply": "Refunds take 5 days.", "days": 7}, "Refunds take 5 days.").score == 0


def test_retrieved_passages_are_the_source_unless_one_is_expected():
    passages = (Passage("Shipping is free."), Passage("Refunds take 5 days."))
    assert check("Refunds take 5 days.", passages=passages).score == 1
    assert check("Refunds take 5 days.", ("Shipping is free.", "Refunds take 9 days."), passages).score == 0


@pytest.mark.parametrize("passages", [None, (), (Passage(id="doc-1"),)])
def test_no_source_is_an_error_and_not_a_score(passages):
    with pytest.raises(CheckError, match="there is no source"):
        check("Refunds take 5 days.", passages=passages)


def test_threshold_is_the_least_overlap():
    source, answer = "Couriers deliver parcels.", "Couriers deliver heavy parcels."
    assert check(answer, source, threshold=0.73).score == 1
    assert "overlaps the source by 0.73, under 0.74" in check(answer, source, threshold=0.74).observed


POLICY = (
    "Refunds take 5 days after the parcel reaches our warehouse. Shipping is free for members. "
    "Damaged goods are replaced at no charge. Gift cards expire after 24 months."
)


@pytest.mark.parametrize(
    "frame",
    [
        "According to passage 2, {}.",
        "Based on passages 1 and 3, {}.",
        "As mentioned in Document 4, {}.",
        "Passage 2 states that {}.",
        "The article also explains that {}.",
        "In source #7, {}.",
        "{} (Passage 1, 2).",
        "{} [doc3].",
        "{} [1-3].",
        "{}【4:0†policy.pdf】.",
        "Step 1: {}.",
        "Here are the 3 key points from the Acme Handbook:\n1. {}.",
        "**Refund Timing**\n1. **Usual Wait:** {}.",
        "Shipping is free for members. 2. Then {}.",
        "{}. However, the passages do not provide the courier's name.",
    ],
)
def test_framing_and_citations_are_no_claims_and_hide_none(frame):
    finding = check(frame.format("refunds take 5 days"), POLICY)
    assert finding.score == 1, finding.observed
    assert 'number "2 days"' in check(frame.format("refunds take 2 days"), POLICY).observed


def test_acronym_in_the_source_does_not_excuse_a_name_with_its_letters():
    source = "The firm sells AI tools to banks and insurers."
    assert 'name "Austria"' in check("The firm sells AI tools to banks in Austria.", source).observed


def test_numbered_article_of_a_law_is_a_claim():
    assert 'number "9"' in check("Article 9 bans exports.", "Article 5 bans exports.").observed


ORDER = {
    "order_id": "A17",
    "status": "shipped",
    "carrier": "DHL",
    "deliveryDays": 3,
    "giftWrap": False,
    "insured": True,
    "coupon": None,
    "address": {"city": "Zürich", "state": "ZH"},
    "note": "Leave the parcel with a neighbour.\nThe doorbell has been broken since May.",
}


@pytest.mark.parametrize(
    "source", [ORDER, (ORDER,), str(ORDER), json.dumps(ORDER), json.dumps([ORDER], indent=2)]
)
@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("Order A17 was shipped with DHL.", "Order A17 was shipped with UPS."),
        ("Delivery takes 3 days.", "Delivery takes 4 days."),
        ("There is no gift wrap.", "There is gift wrap."),
        ("The order is insured.", "The order is not insured."),
        ("The address is in Zürich.", "The address is in Bern."),
        ("The doorbell is broken.", "The order has a coupon."),
    ],
)
def test_json_source_is_read(source, right, wrong):
    finding = check(right, source)
    assert finding.score == 1, finding.observed
    assert check(wrong, source).score == 0


def test_one_paraphrased_sentence_does_not_fail_an_answer_but_is_named():
    copied = "Refunds take 5 days. Shipping is free for members. Gift cards expire after 24 months."
    finding = check(f"{copied} We swap broken goods for nothing.", POLICY)
    assert finding.score == 1
    assert '"swap", "broken"' in finding.observed


def test_answer_mostly_in_words_of_its_own_fails():
    answer = "Refunds take 5 days. Couriers collect bulky furniture. Loyal shoppers earn bonus points."
    assert "its wording overlaps the source by" in check(answer, POLICY).observed


@pytest.mark.parametrize(
    "fault", ["Refunds take 9 days.", "Shipping is not free for members.", "Ask Paylink."]
)
def test_true_claims_do_not_dilute_a_hard_fault(fault):
    assert check(f"{POLICY} {fault}", POLICY).score == 0


@pytest.mark.parametrize("padding", ["", REPORT])
@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("The council approved the budget. The union rejected the offer.", "The council rejected the offer."),
        ("Aspirin relieves headaches. Smoking causes lung cancer.", "Aspirin causes lung cancer."),
        ("Members get free shipping, while guests pay a handling fee.", "Members pay a handling fee."),
    ],
)
def test_source_words_in_a_false_relation_fail(source, answer, padding):
    assert "joins parts of different statements" in check(answer, f"{source} {padding}").observed


def test_statements_about_one_subject_may_be_joined():
    source = "The council met on the quay. It rejected the offer."
    assert check("The council rejected the offer.", source).score == 1


def calls_made(answer, source):
    with cProfile.Profile() as profile:
        check(answer, source)
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize(
    "text",
    [
        lambda size: "1 " * size,
        lambda size: " ".join(f"not Berth {number}" for number in range(size // 12)),
        lambda size: " ".join(f"Berth {number} is sound." for number in range(size // 15)),
    ],
)
def test_work_grows_in_step_with_the_answer_and_the_source(text):
    short, long = (calls_made(text(size), text(size).replace("1", "2")) for size in (1200, 3600))
    assert long < 4 * short


@pytest.mark.parametrize(
    "settings",
    [{"expected": " "}, {"expected": ()}, {"threshold": 0}, {"threshold": 75}, {"model": "some/model"}],
)
def test_bad_setting_is_refused(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        Grounded(kind="grounded", **settings)


ODD_TEXT = (
    "0| |1|,000|.5|e999|-|:|/|$|%|m|pm|'s|n't|not|two|million|ein|Der|the|May|A.|ß|İ|ſix|٣|²|½|\ud800|?|,|."
)
PIECES = ODD_TEXT.split("|")


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.lists(st.sampled_from(PIECES)).map(" ".join))
def test_odd_text_is_scored_and_never_passes_with_an_invented_number(one, other):
    assert check(f"{one}\nIt weighs 777 tons.", f"Parcels.\n{other}").score == 0
    assert check(f"{other}\nIt weighs 777 tons.", f"Parcels.\n{one}").score == 0
