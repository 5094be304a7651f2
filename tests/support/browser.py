"""A real browser for tests.

    with chromium() as browser, tab(browser, hub.url) as page:
        sign_in(page, token)
        page.goto("/projects")

Leaving `tab` fails the test if a page logged an error, opened a dialog or asked another host for anything.
"""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support.needs import program

PHONE = {"width": 375, "height": 740}
DESKTOP = {"width": 1280, "height": 900}

_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    executable = program("chromium")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=executable, args=_FLAGS) as browser,
    ):
        yield browser


@contextmanager
def tab(browser, base_url, expected_status=None, **options):
    """`options` are Playwright's for a context. Chromium logs every refusal, so name one that is expected."""
    faults = []

    def note_message(message):
        if message.type in ("error", "warning") and f"status of {expected_status} " not in message.text:
            faults.append(f"console: {message.text}")

    def note_request(request):
        if not request.url.startswith((base_url, "data:")):
            faults.append(f"outside request: {request.url}")

    def note_dialog(dialog):
        faults.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    with browser.new_context(base_url=base_url, **({"viewport": DESKTOP} | options)) as context:
        context.set_default_timeout(90_000)
        page = context.new_page()
        page.on("console", note_message)
        page.on("pageerror", lambda error: faults.append(f"script: {error}"))
        page.on("request", note_request)
        page.on("dialog", note_dialog)
        yield page
    assert not faults, faults


def sign_in(page, token):
    page.goto("/sign-in")
    page.get_by_label("Token").fill(token)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Sign out").wait_for()


def overflows(page):
    """Whether the reader would have to scroll sideways."""
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
