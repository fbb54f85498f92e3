import io
import json
import os
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from crossrec_core.data import files
from crossrec_core.data.load import Upload, add_graphs, load
from crossrec_core.present.exports import write_table
from crossrec_core.study.saved import open_saved, save
from crossrec_core.work.errors import InputError
from crossrec_core.work.store import storable

SAMPLE = Path(__file__).with_name("version-1.crossrec")


@storable
@dataclass(frozen=True)
class SavedFit:
    parts: dict


def small_log():
    """The log in the sample of version 1."""
    ratings = (
        "user,item,domain,rating,date\n007,1,Books,5,2024-01-02\nb,2,Books,,\nb,1,Films,2,2024-03-04\n,1,Films,4,\n"
    )
    return load(
        Upload("shop.csv", ratings.encode()),
        Upload("Music.csv", b"user,item,plays\nb,9,3\n"),
        items=Upload("items.csv", "item,title,brand\n1,Café,Acme\n2,Two,\n".encode()),
        user_graphs=Upload("friends.csv", b"user,friend\n007,c\n"),
        tags=Upload("tags.csv", b"user,item,tag\nb,2,red\nb,8,blue\n"),
    )


def saved(log, results=None):
    stream = io.BytesIO()
    save(stream, log, {"seed": 3, "embedding": None}, results or {})
    return Upload("a.crossrec", stream.getvalue())


def edited(upload, name, edit):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(upload.content)) as old, zipfile.ZipFile(stream, "w") as new:
        for member in old.namelist():
            new.writestr(member, edit(old.read(member)) if member == name else old.read(member))
    return Upload(upload.name, stream.getvalue())


def with_manifest(upload, **changes):
    return edited(upload, "manifest.json", lambda text: json.dumps(json.loads(text) | changes))


def test_a_reopened_log_is_the_same():
    log = small_log()
    again, options, _ = open_saved(saved(log))
    assert (again.digest, options) == (log.digest, {"seed": 3, "embedding": None})
    assert again.users.equals(log.users) and again.loose_items.equals(log.loose_items)
    for name in log.domains:
        pd.testing.assert_frame_equal(again[name].items, log[name].items)
    assert [graph.counts for graph in again.graphs] == [graph.counts for graph in log.graphs]
    assert (again.origin.notes, again.origin.arguments) == (log.origin.notes, log.origin.arguments)
    pd.testing.assert_frame_equal(again.origin.left_out, log.origin.left_out)
    assert len(add_graphs(again, user_tags=Upload("more.csv", b"user,tag\nb,x\nb,\n")).origin.left_out) == 2


def test_the_sample_of_version_1_opens():
    log, options, _ = open_saved(SAMPLE)
    assert (list(log.users), list(log.loose_items), options["seed"]) == (["007", "b", "c"], ["8"], 3)
    assert log["Books"].items.title.tolist() == ["Café", "Two"]
    assert log["Books"].likes.toarray().tolist() == [[1, 0], [0, 0], [0, 0]]
    assert (log["Music"].rule.kind, log.period) == ("count", (1704153600, 1709510400))
    assert [(graph.name, graph.matrix.nnz) for graph in log.graphs] == [("tags", 2), ("friends", 2), ("tags", 2)]


def test_every_storable_kind_of_result_comes_back():
    table = pd.DataFrame({"text": ["a", None], "flag": [True, False], 3: pd.to_datetime(["2024-01-01", None])})
    table = table.assign(zoned=table[3].dt.tz_localize("UTC"), whole=pd.array([1, None]), mixed=[1, "x"])
    table = table.assign(kind=pd.Categorical(["b", "a"]), words=pd.Series(["a", "b"], dtype=object))
    tables = (table, table.set_index("text"), table.set_index(["flag", "kind"]), table[:0], pd.DataFrame())
    plain = (np.nan, -np.inf, np.float32(0.1), np.float64(2), np.int64(4), np.True_, ("a", (None, 1.0)), {"tuple": 1})
    arrays = (np.eye(2, dtype=np.float32).T, np.array(["a"]), np.array([["a"], [None]]))
    parts = {"tables": tables, "plain": plain, "arrays": arrays, "matrix": csr_array(np.eye(2))}
    again = open_saved(saved(small_log(), {"fit": SavedFit(parts)}))[2]["fit"].parts
    for theirs, ours in zip(again["tables"], tables, strict=True):
        pd.testing.assert_frame_equal(theirs, ours)
    assert repr((again["plain"], again["arrays"])) == repr((plain, arrays))
    assert again["matrix"].toarray().tolist() == [[1, 0], [0, 1]]


def test_results_of_other_code_are_dropped():
    assert open_saved(with_manifest(saved(small_log(), {"fit": 1}), code="other"))[2] == {}


def test_a_newer_format_says_so():
    with pytest.raises(InputError, match="newer crossrec"):
        open_saved(with_manifest(saved(small_log()), version=2))


def test_an_oversized_study_is_refused(monkeypatch):
    monkeypatch.setattr(files, "ALWAYS_UNPACKED", 1)
    monkeypatch.setattr(files, "MOST_EXPANSION", 2)
    with pytest.raises(InputError, match="unpacks to more than"):
        open_saved(saved(small_log(), {"fit": np.zeros(100_000)}))


def test_a_damaged_study_gets_one_message():
    log, pickled, matrix = small_log(), io.BytesIO(), csr_array(np.eye(2))
    np.save(pickled, np.array([None]), allow_pickle=True)
    matrix.indices[0] = 99
    books = replace(log["Books"], events=log["Books"].events.assign(item=np.int32(99)))
    damaged = [
        Upload("a.crossrec", b"user,item\n"),
        Upload("a.crossrec", saved(log).content[:-30]),
        edited(saved(log), "log.json", lambda text: text[:-9]),
        edited(saved(log, {"fit": np.zeros(1)}), "results/0.npy", lambda _: pickled.getvalue()),
        edited(saved(log), "results.json", lambda _: '{"object": ["Path", {"dict": []}]}'),
        saved(log, {"fit": matrix}),
        saved(replace(log, domains={**log.domains, "Books": books})),
        saved(replace(log, graphs=(replace(log.graphs[1], rows=log.graphs[1].rows.assign(other=-1)),))),
    ]
    for upload in damaged:
        with pytest.raises(InputError, match=r"a\.crossrec is damaged"):
            open_saved(upload)


def test_a_failed_save_leaves_the_old_file_whole(tmp_path):
    save(path := tmp_path / "a.crossrec", small_log(), {}, {})
    before = path.read_bytes()
    with pytest.raises(TypeError, match="cannot be saved"):
        save(path, small_log(), {}, {"fit": object()})
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


@pytest.mark.skipif(os.name != "posix", reason="permission bits")
def test_a_new_file_has_ordinary_permissions(tmp_path):
    save(tmp_path / "a.crossrec", small_log(), {}, {})
    (tmp_path / "plain").touch()
    assert (tmp_path / "a.crossrec").stat().st_mode == (tmp_path / "plain").stat().st_mode


TEXT = st.text(min_size=1, max_size=12).filter(str.strip)


@pytest.mark.parametrize("extension", ["csv", "parquet", "jsonl", "xlsx"])
@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(rows=st.lists(st.tuples(TEXT, TEXT, TEXT), min_size=1, max_size=6, unique_by=lambda row: row[1]))
@example(
    rows=[("NA", "007", "=1+1"), (" a ", "1e5", 'x,"y"\r\nz'), ("a\0b", "a\0c", "<r>&</r>"), ("a\0c", "a\0", "_x0041_")]
)
def test_any_text_survives_reading_saving_reopening_and_export(tmp_path_factory, extension, rows):
    path = tmp_path_factory.getbasetemp() / f"text.{extension}"
    table = pd.DataFrame(rows, columns=["user", "item", "title"])
    for _ in range(2):
        write_table(table, path)
        log = open_saved(saved(load(path)))[0]
        user, items = log["text"].events["user"], log["text"].items.iloc[log["text"].events["item"]]
        table = pd.DataFrame({"user": log.users[user], "item": items.index, "title": items.title.array})
        assert sorted(table.itertuples(index=False, name=None)) == sorted(rows)
