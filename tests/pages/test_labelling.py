import csv
import io
import re

from msgspec.structs import replace

from goldgate.records.labels import LABEL_SCHEMA
from tests.support.judged_runs import REASON, judged_results, labels_for, record_results, send_labels


def start(page, shop):
    page.goto(f"/projects/{shop.project}/labelling")
    page.get_by_label("Your name").fill("tester")
    with page.expect_navigation():
        page.keyboard.press("Enter")


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def shown(page):
    return page.locator(".answer").inner_text()


def sheet(shop):
    text = shop.get(f"/projects/{shop.project}/labelling/sheet.csv").content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def upload(shop, rows, source="person"):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return shop.http.post(
        f"/projects/{shop.project}/labelling/sheet",
        headers={"authorization": f"Bearer {shop.token}"},
        data={"by": "tester", "source": source},
        files={"file": ("filled.csv", text.getvalue().encode("utf-8-sig"))},
    )


def test_twenty_keystrokes_calibrate_a_judge(page, shop):
    record_results(shop, "tone", judged_results([True, False] * 10))
    start(page, shop)
    for _ in range(20):
        press(page, "p" if "thank you" in shown(page) else "f")
    assert "Nothing is left" in page.locator("main").inner_text()
    page.goto(f"/projects/{shop.project}/judges")
    assert "Kappa 1.0000 meets the minimum" in page.locator("main").inner_text()


def test_a_label_takes_a_note_and_can_be_corrected(page, shop):
    record_results(shop, "tone", judged_results([True, False]))
    start(page, shop)
    first = shown(page)
    press(page, "p")
    press(page, "b")
    assert shown(page) == first
    page.keyboard.type("npf, on reflection")
    page.keyboard.press("Escape")
    press(page, "f")
    (label,) = shop.ok("GET", "labels")
    assert (
        label.items()
        >= {"passed": False, "by": "tester", "source": "person", "note": "pf, on reflection"}.items()
    )


def test_skipping_moves_on_and_stores_nothing(page, shop):
    record_results(shop, "tone", judged_results([True, False]))
    start(page, shop)
    first = shown(page)
    press(page, "s")
    assert shown(page) != first
    assert shop.ok("GET", "labels") == []


def test_the_page_is_the_same_whatever_the_judge_said(hub):
    (passed,), (failed,) = judged_results([True]), judged_results([False])
    pages = []
    for name, result in (("blind-a", passed), ("blind-b", replace(failed, response=passed.response))):
        api = hub.api(name)
        record_results(api, "tone", [result])
        pages.append(api.get(f"/projects/{name}/labelling", by="tester").text.replace(name, ""))
    assert pages[0] == pages[1]
    assert "on its way" in pages[0] and not re.search(f"judge-1|{REASON[-9:]}", pages[0])


def test_rare_failures_come_early_in_the_queue(shop):
    record_results(shop, "tone", judged_results([True] * 80 + [False] * 10))
    assert sum("Stop asking" in row["answer"] for row in sheet(shop)[:20]) == 10


def test_a_sheet_goes_out_blind_and_comes_back_as_labels(page, shop, tmp_path):
    record_results(shop, "tone", judged_results([True, False]))
    page.goto(f"/projects/{shop.project}/labelling")
    page.get_by_label("Your name").fill("tester")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export a sheet").click()
    text = download.value.path().read_text("utf-8")
    assert REASON not in text
    (tmp_path / "filled.csv").write_text(text.replace("Stop asking.,,", "Stop asking.,FAIL,"), "utf-8")
    page.get_by_label("Filled-in sheet").set_input_files(tmp_path / "filled.csv")
    page.get_by_label("Labelled by").fill("tester")
    page.get_by_role("button", name="Import").click()
    assert page.get_by_role("status").inner_text() == "Imported 1 label by tester (person); 1 row blank."
    assert [label["passed"] for label in shop.ok("GET", "labels")] == [False]


def test_one_bad_row_refuses_the_sheet_and_names_its_line(shop):
    record_results(shop, "tone", judged_results([True, False]))
    first, second = sheet(shop)
    response = upload(shop, [first | {"label": "pass"}, second | {"label": "maybe"}])
    assert response.status_code == 400 and "filled.csv:3:" in response.text
    assert shop.ok("GET", "labels") == []


def test_a_models_sheet_is_kept_but_is_no_human_label(shop):
    record_results(shop, "tone", judged_results([True, False]))
    upload(shop, [row | {"label": "pass"} for row in sheet(shop)], source="model")
    assert shop.get(f"/projects/{shop.project}/labels.jsonl").text.count(LABEL_SCHEMA) == 2
    assert shop.ok("GET", "evidence")["headline"]["human_labels"] == 0


def test_a_bad_row_is_named_as_the_spreadsheet_numbers_it_and_the_form_is_kept(shop):
    record_results(shop, "tone", judged_results([True, False], rubric="One.\nTwo.\nThree."))
    first, second = sheet(shop)
    text = upload(shop, [first, second | {"label": "maybe"}], source="model").text
    assert "row 3, case" in text and '<option value="model" selected>' in text


def test_a_sheet_of_another_project_or_an_old_rubric_is_not_called_imported(hub, shop):
    other = hub.api(shop.project + "-other")
    record_results(shop, "tone", judged_results([True]))
    rows = [row | {"label": "pass"} for row in sheet(shop)]
    record_results(other, "tone", judged_results([False]))
    assert upload(other, rows).status_code == 400 and other.ok("GET", "labels") == []
    record_results(shop, "tone", judged_results([True], rubric_hash="f" * 16))
    text = upload(shop, rows).text
    assert "no longer in use" in text and "Imported" not in text


def test_a_second_labellers_sheet_holds_what_the_first_has_labelled(page, shop):
    results = judged_results([True, False])
    record_results(shop, "tone", results)
    send_labels(shop, labels_for(results, by="first"))
    page.goto(f"/projects/{shop.project}/labelling")
    page.get_by_label("Your name").fill("second")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export a sheet").click()
    assert download.value.path().read_text("utf-8").count("on its way") == 2


def test_back_shows_the_earlier_label_and_on_a_phone_no_button_covers_the_answer(page, shop):
    record_results(shop, "tone", judged_results([True, False], rubric="A long rubric. " * 80))
    page.set_viewport_size({"width": 375, "height": 667})
    start(page, shop)
    answer, buttons = (page.locator(part).bounding_box() for part in (".answer", ".verdicts"))
    assert buttons["y"] >= answer["y"] + answer["height"]
    page.get_by_label("Note").fill("unsure")
    page.keyboard.press("Escape")
    press(page, "p")
    press(page, "b")
    assert "You said pass" in page.locator("main").inner_text()
    press(page, "f")
    assert [(label["passed"], label["note"]) for label in shop.ok("GET", "labels")] == [(False, "unsure")]


def test_a_read_token_cannot_label(hub, shop):
    record_results(shop, "tone", judged_results([True]))
    assert upload(hub.api(shop.project, "read"), [sheet(shop)[0] | {"label": "pass"}]).status_code == 403
