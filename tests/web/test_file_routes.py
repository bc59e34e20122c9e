"""`/files` and `/plan`, against what the commands make of the same files."""

import base64
import io
import json
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st

from daywork.cli import main
from daywork.core.errors import ProtocolError
from daywork.files.saving import as_workbook
from daywork.server import uploaded_files
from daywork.server.uploaded_files import MAX_FILES, MAX_UNPACKED_BYTES, File, Files, read_files

EXAMPLES = Path(__file__).parents[2] / "examples"
TODAY = "2027-03-01"


def encoded(name, content):
    data = content if isinstance(content, bytes) else content.encode()
    return {"name": name, "content": base64.b64encode(data).decode()}


def body(files, plan=None, **reading):
    return {
        "files": [encoded(*each) for each in files.items()],
        "plan": plan and encoded(*plan),
        "reading": {"local_date": TODAY, "timezone": "UTC", **reading},
    }


def upload(url, files, plan=None, **reading):
    return requests.post(f"{url}/files", json=body(files, plan, **reading))


def command(capsys, *words):
    main([*map(str, words), "--today", TODAY, "--json"])
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("name", ["cafe", "tasks.csv", "ward.txt"])
def test_a_plan_opens_as_moves_and_is_saved_as_check_grades_it(url, tmp_path, capsys, name):
    problem, plan = EXAMPLES / name, tmp_path / "solved.xlsx"
    command(capsys, "solve", problem, "--time-limit", 0.5, "--out", plan)
    files = {p.name: p.read_bytes() for p in (problem.iterdir() if problem.is_dir() else [problem])}
    opened = upload(url, files, (plan.name, plan.read_bytes())).json()
    options = opened["options"] | {"replay": opened["actions"]}
    for kind in ("csv", "xlsx", "json"):
        reply = requests.post(f"{url}/{opened['env']}/plan?format={kind}", json=options)
        (saved := tmp_path / f"saved.{kind}").write_bytes(reply.content)
        assert command(capsys, "check", problem, saved) == command(capsys, "check", problem, plan)
    assert json.loads(saved.read_text("utf-8")) == command(capsys, "check", problem, saved)


def test_what_no_episode_allows_is_left_out_by_name(url):
    files = {
        "staff.csv": "name\n=1+1\nBen\n",
        "shifts.csv": "date,start,end\n2027-03-01,09:00,17:00\n2027-03-02,09:00,17:00\n",
        "menu.pdf": "soup",
    }
    plan = "date,start,end,name\n2027-03-01,09:00,17:00,=1+1\n2027-03-01,09:00,17:00,Ben\n"
    opened = upload(url, files, ("plan.csv", plan)).json()
    assert opened["notes"][0].startswith("left out of the plan: Ben on Mon 2027-03-01")
    assert "menu.pdf: not used" in opened["notes"]
    options = opened["options"] | {"replay": opened["actions"]}
    assert ",'=1+1" in requests.post(f"{url}/scheduling/plan", json=options).text


_EXPORT = [{"uuid": "a", "description": "Pay", "status": "pending", "due": "20270304T110000Z"}]


@pytest.mark.parametrize(
    "files", [{"tasks.json": json.dumps(_EXPORT)}, {"a.csv": "title,due\nPay,2027-03-04T11:00:00Z"}]
)
def test_dates_are_the_users_own(url, files):
    instance = upload(url, files, timezone="Pacific/Auckland").json()["options"]["instance"]
    assert (instance["today"], instance["tasks"][0]["deadline"]) == (TODAY, "2027-03-05")


def test_an_instance_keeps_its_own_today(url):
    instance = {"today": "2026-01-05", "tasks": [{"title": "Pay"}]}
    assert upload(url, {"a.json": json.dumps(instance)}).json()["options"]["instance"] == instance


def test_a_fault_names_the_file_and_not_the_servers_folder(url):
    reply = upload(url, {"../../tasks.csv": "title,deadline,colour\nPay,soonish,red\n"})
    assert reply.status_code == 422
    fault, note = reply.json()["detail"].split("\n")
    assert fault.startswith("_.._tasks.csv, row 2: deadline:")
    assert note == "_.._tasks.csv: columns not used: colour"


@given(st.text(max_size=200))
def test_a_name_is_never_a_path(name):
    plain = File(name=name, content=b"").plain_name
    assert Path(plain).name == plain and not plain.startswith(".") and len(plain.encode()) < 255
    assert not set(plain) & set("/\\:\0\n")


def rewritten(workbook, change):
    packed = io.BytesIO()
    with ZipFile(io.BytesIO(workbook)) as before, ZipFile(packed, "w", ZIP_DEFLATED) as after:
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(b"</sheetData>", change))
    return packed.getvalue()


def test_input_past_a_limit_is_refused(url):
    padding = b"</sheetData>" + b" " * MAX_UNPACKED_BYTES
    bomb = rewritten(as_workbook(tasks=[["title"], ["Pay"]]), padding)
    for reply, status, words in [
        (upload(url, {"tasks.xlsx": bomb}), 413, "unpack to over 16 MiB"),
        (upload(url, {f"{n}.csv": "" for n in range(MAX_FILES + 1)}), 422, "at most 20"),
        (upload(url, {"a?.csv": "", "a*.csv": ""}), 422, "two of the files"),
        (upload(url, {"a.csv": ""}, timezone="Nowhere/Town"), 422, "reading.timezone"),
        (requests.post(f"{url}/scheduling/plan", json={}), 422, "instance"),
    ]:
        assert reply.status_code == status and words in reply.json()["detail"]


def test_a_reader_that_would_not_end_is_stopped_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(uploaded_files, "MAX_READING_S", 1)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    # Just within the limit on merged cells, which takes far longer than a second to load.
    merged = b'</sheetData><mergeCells><mergeCell ref="B1:U99000"/></mergeCells>'
    files = body({"tasks.xlsx": rewritten(as_workbook(tasks=[["title"], ["Pay"]]), merged)})
    with pytest.raises(ProtocolError, match="to read"):
        read_files(Files(**files), lambda: None)
    assert list(tmp_path.iterdir()) == []


def test_a_weekly_pattern_is_asked_for_its_dates(url):
    files = {"staff.csv": "name\nAna\n", "shifts.csv": "day,start,end\nMon,09:00,17:00\n"}
    assert "--start YYYY-MM-DD --weeks N" in upload(url, files).json()["detail"]
    shifts = upload(url, files, start=TODAY, weeks="2").json()["options"]["instance"]["shifts"]
    assert [shift["date"] for shift in shifts] == [TODAY, "2027-03-08"]
