"""A visitor opens their own files, edits the plan and downloads it."""

import json
from datetime import date, timedelta

import pytest

from daywork.cli import main
from web.visitor import at_step, button, expect

pytestmark = pytest.mark.browser

MARKUP = "=<b>Pay</b>"


def choose(page, url, files, plan=None):
    def given(name, text):
        return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}

    page.goto(f"{url}/web")
    button(page, "Open your files").click()
    page.get_by_label("Files", exact=True).set_input_files([given(*each) for each in files.items()])
    if plan:
        page.get_by_label("Plan, if any").set_input_files(given("plan.csv", plan))
    button(page, "Open").click()


def downloaded(page, label):
    with page.expect_download() as started:
        button(page, label).click()
    return started.value


def test_a_task_list_is_asked_about_edited_kept_and_saved(
    new_context, url, complaints, tmp_path, capsys
):
    page = new_context(timezone_id="Pacific/Auckland").new_page()
    page.clock.set_fixed_time("2027-03-01T20:00:00Z")
    tasks = f"title,deadline,colour\nPost,03/04/2027,red\n{MARKUP},04/04/2027,\nRest,,\n"
    choose(page, url, {"tasks.csv": tasks}, "title\nPost\n")
    expect(page.locator(".own-dialog .fault")).to_contain_text("choose a “Date order”")
    expect(page.get_by_label("Date order")).to_be_focused()
    assert "422" in complaints.pop()
    page.get_by_label("Date order").select_option("dmy")
    button(page, "Open").click()
    at_step(page, 1)
    button(page, f"Complete {MARKUP}").click()
    at_step(page, 2)
    page.reload()
    at_step(page, 2)
    expect(page.get_by_role("region", name="Your files")).to_contain_text("not used: colour")

    (problem := tmp_path / "tasks.csv").write_text(tasks)
    download = downloaded(page, "Workbook")
    download.save_as(plan := tmp_path / download.suggested_filename)
    reading = ["--today", "2027-03-02", "--date-order", "dmy"]
    main(["check", str(problem), str(plan), *reading, "--json"])
    checked = json.loads(capsys.readouterr().out)
    assert checked["order"] == ["Post", MARKUP]
    assert json.loads(downloaded(page, "JSON").path().read_text("utf-8")) == checked

    button(page, "Share").click()
    address, other = page.get_by_label("Link to this problem"), new_context().new_page()
    assert "Post" not in page.url + address.input_value()
    other.goto(address.input_value())
    expect(other.get_by_role("alert").first).to_contain_text("holds none of the data")
    page.get_by_label("Put my data in the link").check()
    other.goto(address.input_value())
    expect(button(other, "Complete Post")).to_be_visible()


def test_a_long_plan_opens_whole_from_several_files(page, url):
    names = [f"Person {number}" for number in range(18)]
    days = [date(2027, 3, 1) + timedelta(2 * number) for number in range(29)]
    shifts = "".join(f"{day},09:00,17:00,18\n" for day in days)
    rows = [f"{day},09:00,17:00,,{name}" for day in days[:-1] for name in names]
    files = {
        "staff.csv": "\n".join(["name", *names]),
        "shifts.csv": f"date,start,end,count\n{shifts}",
    }
    choose(page, url, files, "\n".join(["date,start,end,skill,name", *rows]))
    at_step(page, len(rows))
    button(page, "Undo").click()
    at_step(page, len(rows) - 1)
    page.reload()
    at_step(page, len(rows) - 1)
    saved = json.loads(downloaded(page, "JSON").path().read_text("utf-8"))["plan"]
    held = [f"{row['date']},09:00,17:00,,{row['name']}" for row in saved if row["name"]]
    assert held == rows[:-1]
