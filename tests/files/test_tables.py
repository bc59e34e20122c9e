"""Finding and reading a table, whatever its kind."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from openpyxl.styles import Font

from daywork.core.errors import ProtocolError
from daywork.files.saving import as_workbook
from daywork.files.source import Source
from daywork.files.values import read_date

COLUMNS = {"name": ["who"], "date": [], "hours": []}
NAMES = "Chloé Müller Søren O’Dea Ñuñez É ß £5 €3 – ½ × Ana Łukasz 李 Иван 🙂 ✓".split()  # noqa: SIM905


def rows_of(path, text, **options):
    path.write_text(text)
    return Source(path).table(COLUMNS, ["name"], "staff", **options)


@given(
    st.lists(st.sampled_from(NAMES), min_size=1, max_size=4),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_text_is_read_as_it_was_saved(tmp_path_factory, names, encoding):
    data = "\r\n".join(["name", *names, ""]).encode(encoding, errors="replace")
    (path := tmp_path_factory.getbasetemp() / "encoded.csv").write_bytes(data)
    assert Source(path).text == data.decode(encoding).replace("\r\n", "\n")


@pytest.mark.parametrize("text", ["x,date,hours\nAna,Who,1\nBen,y,2", "x,y\nAna,Who\nBen,z"])
def test_a_data_row_is_not_taken_for_the_header(tmp_path, text):
    with pytest.raises(ProtocolError, match="found no staff table"):
        rows_of(tmp_path / "a.csv", text)


def test_an_unused_column_that_matters_is_refused_unless_empty(tmp_path):
    assert rows_of(tmp_path / "a.csv", "name,Annual leave,Sleeve\nAna,-,L", refuse="leave|eve")
    with pytest.raises(ProtocolError, match="row 3: the column 'Annual leave'"):
        rows_of(tmp_path / "a.csv", "name,Annual leave\nAna,\nBen,May", refuse="leave")


def test_an_unused_sheet_that_matters_is_refused(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(as_workbook(Staff=[["name"], ["Ana"]], Leave=[["Ana"]]))
    source = Source(tmp_path / "a.xlsx")
    source.table(COLUMNS, ["name"], "staff")
    source.refuse_unused("staff", "")
    with pytest.raises(ProtocolError, match="sheet Leave"):
        source.refuse_unused("leave", "")


def test_a_blank_cell_takes_the_one_above(tmp_path):
    rows = rows_of(tmp_path / "a.csv", "name,date\nA,1\nB,\nC\nD,2", fill_down=["date"])
    assert [row.text("date") for row in rows] == ["1", "1", "1", "2"]


def test_a_formatted_empty_cell_far_away_is_nothing(tmp_path):
    book = Workbook()
    book.active["A1"], book.active["A2"] = "name", "Ana"
    book.active["Z200000"].font = Font(bold=True)
    book.save(tmp_path / "a.xlsx")
    (row,) = Source(tmp_path / "a.xlsx").table(COLUMNS, ["name"], "staff")
    assert row.text("name") == "Ana"


@pytest.mark.parametrize("form", ["{} 2027-03-02", "2027-03-02 ({})", "{}, 2 March 2027"])
def test_a_weekday_must_be_that_of_its_date(form):
    assert read_date(form.format("Tues"), None) == date(2027, 3, 2)
    with pytest.raises(ValueError, match="is a Tuesday, not Mon"):
        read_date(form.format("Mon"), None)
