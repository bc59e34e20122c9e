"""The HTML report, in Chromium."""

import shutil

import pytest

from support.evaluation import daywork


@pytest.mark.browser
def test_the_report_draws_its_plots_fetches_nothing_and_fits_a_phone(tmp_path):
    from playwright.sync_api import sync_playwright

    command = ("eval", "--agent", "random", "--env", "focus", "--episodes", 3, "--rollouts", 2)
    assert daywork(*command, "--out", tmp_path) == 0
    address, events = (tmp_path / "report.html").as_uri(), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 390, "height": 800})
        page.on("request", lambda request: events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.goto(address)
        # Each task's spread and pass^k.
        assert page.get_by_role("img").count() == 3 + 3
        assert page.locator("figure rect").first.bounding_box()["height"] > 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert events == [address]
