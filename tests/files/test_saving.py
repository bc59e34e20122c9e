"""Saved tables keep text as text, read back unchanged, and are never half-written."""

import csv
import io
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from daywork.files import saving
from daywork.files.source import Source

names = st.text("=+-@'\";,\t1aé😂 ", min_size=1, max_size=6).filter(lambda t: t == t.strip())


@given(st.lists(names, min_size=1, max_size=4), st.sampled_from([".csv", ".xlsx"]))
def test_any_name_stays_text_and_reads_back(tmp_path_factory, titles, suffix):
    rows = [["title", "weight"], *([title, 1] for title in titles)]
    path = tmp_path_factory.mktemp("saved") / f"plan{suffix}"
    if suffix == ".csv":
        path.write_bytes(saving.as_csv(rows))
        cells = [row[0] for row in csv.reader(io.StringIO(path.read_text("utf-8-sig")))]
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    else:
        path.write_bytes(saving.as_workbook(plan=rows))
        assert {cell.data_type for cell in load_workbook(path)["plan"]["A"]} == {"s"}
    table = Source(path).table({"title": [], "weight": []}, ["title"], "plan")
    assert [row.text("title") for row in table] == titles


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError("no space left")

    path = tmp_path / "plan.csv"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="no space"):
        saving.replace_file(path, [b"new"])
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("plan.csv", "old")]


def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "plan.csv"
    path.touch(0o600)
    saving.replace_file(path, [b"new"])
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
