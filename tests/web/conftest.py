import shutil
from urllib.parse import urlsplit

import pytest


# Playwright keeps an event loop running, which must be gone before other areas' tests.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def complaints():
    """Console errors, exceptions and requests that left loopback. A test must leave none."""
    seen = []
    yield seen
    assert seen == []


@pytest.fixture
def new_context(browser, complaints):
    def on_console(message):
        if message.type in ("error", "warning"):
            complaints.append(message.text)

    def on_request(request):
        if urlsplit(request.url).hostname not in ("127.0.0.1", "localhost", None):
            complaints.append(f"a request for {request.url}")

    def start(**options):
        context = browser.new_context(**{"viewport": {"width": 1440, "height": 1000}, **options})
        context.on("console", on_console)
        context.on("request", on_request)
        context.on("weberror", lambda thrown: complaints.append(thrown.error.stack))
        return context

    yield start
    for context in browser.contexts:
        context.close()


@pytest.fixture
def page(new_context):
    return new_context().new_page()
