import pytest
from openpyxl import Workbook

from daywork.core.errors import ProtocolError
from daywork.files.grids import workbook_grids


def test_a_tiny_workbook_that_merges_billions_of_cells_is_refused(tmp_path):
    book = Workbook()
    book.active.merged_cells.add("A1:XFD1000000")
    book.save(tmp_path / "tasks.xlsx")
    with pytest.raises(ProtocolError, match="merges more than"):
        workbook_grids(tmp_path / "tasks.xlsx")
