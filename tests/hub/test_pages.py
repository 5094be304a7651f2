"""What the pages hold, read without a browser."""

import html
import re

HTML = {"accept": "text/html"}


def read(api, path="", **query):
    return api.get(f"/projects/{api.project}/{path}", **query).text


def links(text):
    return [html.unescape(address) for address in re.findall(r'href="(.*?)"', text)]


def run_address(api, run_id):
    return f"/projects/{api.project}/runs/{run_id}"


def test_a_gate_check_links_to_the_run_that_it_read(shop):
    shop.record("support", [1], id="read")
    shop.get("gate", revision="r")
    shop.record("support", [0], id="later")
    assert shop.ok("GET", "gate/checks")[0]["runs"] == {"support": "read"}
    assert [link for link in links(read(shop, "gate-checks")) if "/runs/" in link] == [
        run_address(shop, "read")
    ]
