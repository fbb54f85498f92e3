import csv
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from crossrec_core.present import exports
from crossrec_core.present.exports import check_output, excel, spreadsheet_csv, write_table
from crossrec_core.work.errors import InputError

TABLE = pd.DataFrame({"=id": ["007", "=1+1", " @x", None], "score": [-0.1, 1 / 3, np.nan, 2], "ok": True})


def test_csv_is_exact_across_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(exports, "BATCH", 3)
    write_table(TABLE, tmp_path / "a.CSV")
    expected = "=id,score,ok\n007,-0.1,True\n=1+1,0.3333333333333333,True\n @x,,True\n,2,True\n"
    assert (tmp_path / "a.CSV").read_text() == expected


def test_an_empty_table_keeps_its_header(tmp_path):
    write_table(TABLE[:0], tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "=id,score,ok\n"


@pytest.mark.parametrize("kind", [str, object, "category"])
def test_spreadsheet_csv_defuses_text_and_leaves_numbers(kind):
    text = spreadsheet_csv(TABLE.astype({"=id": kind})).decode()
    rows = list(csv.reader(io.StringIO(text)))
    assert [row[0] for row in rows] == ["\ufeff'=id", "007", "'=1+1", "' @x", ""]
    assert rows[1][1] == "-0.1"


def test_excel_holds_text_as_text_and_never_formulas_or_links():
    texts = ["007", "=1+1", "{=1+1}", "https://example.com"]
    data = excel(pd.DataFrame({"=id": texts, "long": 2**62, "score": [1.5, np.nan, np.inf, 2]}))
    rows = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[0] for row in rows] == ["=id", *texts]
    assert [row[1:] for row in rows[1:4]] == [[str(2**62), 1.5], [str(2**62), ""], [str(2**62), "inf"]]
    sheet = zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet and b"hyperlink" not in sheet


@pytest.mark.parametrize("table", [pd.DataFrame({"a": range(1_048_576)}), pd.DataFrame({"a": ["x" * 32_768]})])
def test_a_table_beyond_excel_is_refused_and_the_old_file_stays(tmp_path, table):
    (path := tmp_path / "a.xlsx").write_text("old")
    with pytest.raises(InputError, match="Use CSV"):
        write_table(table, path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.parametrize(("name", "message"), [("a.txt", "must end in .csv"), ("no/a.csv", "there is no folder")])
def test_a_bad_output_is_refused_before_any_work(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        check_output(tmp_path / name)
