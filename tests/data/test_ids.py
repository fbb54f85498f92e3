"""Ids and domain names that a spreadsheet, pandas or a typist has changed."""

import numpy as np
import pandas as pd
import pytest

from crossrec_core.data.load import Upload, load, read_ids
from crossrec_core.work.errors import InputError

FILES = {
    "Books": "user,item / {u},{i} / 1002,8 / 1001,8",
    "Music": "user,item / 1001,9",
    "items": "item,title / {i},Seven / 8,Eight",
    "links": "source,target / {u},1002",
}


@pytest.mark.parametrize("changed", ["Books", "items", "links"])
@pytest.mark.parametrize("form", ["{}.0", "{}.00", "{} "])
def test_an_id_changed_in_one_file_still_joins_the_others(file, changed, form):
    def read(form):
        forms = {name: form if name == changed else "{}" for name in FILES}
        books, music, items, links = (
            file(text.format(u=forms[name].format(1001), i=forms[name].format(7)), f"{name}.csv")
            for name, text in FILES.items()
        )
        log = load(books, music, items=items, user_graphs=links)
        return log.digest, list(log.users), log["Books"].titles

    assert read(form) == read("{}")


def test_a_point_zero_stays_where_ids_are_not_plain_numbers(file):
    assert list(load(file("user,item / 7,a / 7.0,a / 007,a")).users) == ["007", "7", "7.0"]


def test_a_float_among_text_ids_is_a_whole_number():
    assert list(load(pd.DataFrame({"user": [1001.0, "x", None], "item": 1})).users) == ["1001", "x"]


@pytest.mark.parametrize(
    "source",
    [
        Upload("a.csv", b"user,item\n5,a\n1.23457E+15,a\n"),
        pd.DataFrame({"user": [5, 1234567890123456789.0], "item": "a"}),
        pd.DataFrame({"user": np.float32([5, 123456789]), "item": "a"}),
    ],
)
def test_an_id_that_lost_digits_is_refused(source):
    with pytest.raises(InputError, match=r"(line 3|row 2): the id .* lost digits"):
        load(source)


def test_a_spreadsheet_error_is_no_id_and_no_domain(file):
    items = file("item,department / 1,A / 2,#N/A")
    log = load(file("user,item / a,1 / #N/A,1 / b,#REF! / c,2"), items=items)
    assert log.origin.left_out.reason.tolist() == ["no user", "no item", "no department"]


def test_an_id_that_may_stand_for_nothing_is_pointed_out(file):
    assert '"NULL"' in load(file("user,item / 1,a / NULL,a")).origin.notes[0]


def test_domains_and_roles_match_in_any_letter_case(file):
    logs = file("who,item,domain / a,1,Books / a,1,Music"), file("user,item / b,2", "books.csv")
    log = load(*logs, domains=["BOOKS"], columns={"User": "who"})
    assert (list(log.domains), list(log.users), log["books"].name) == (["Books"], ["a", "b"], "Books")
    assert list(load(file("user,item / a,1"), items=file("item,genre / 1,A|B"), domains=["b"]).domains) == ["B"]


def test_a_named_index_is_a_column():
    assert list(load(pd.DataFrame({"user": ["a"], "item": [1]}).set_index("user")).users) == ["a"]


def test_a_file_named_twice_is_refused(tmp_path):
    (path := tmp_path / "a.csv").write_text("user,item,qty\na,b,1\n")
    with pytest.raises(InputError, match="named twice"):
        load(path, str(path))


def test_a_list_is_read_with_the_columns_and_encoding_of_its_log():
    content = "Kunde,item\nRené,1\n".encode("cp1252")
    log = load(Upload("a.csv", content), columns={"user": "Kunde"}, encoding="cp1252")
    assert read_ids(Upload("b.csv", content), ["user"], log)["user"].tolist() == ["René"]


def test_a_known_id_on_the_first_line_of_a_list_is_no_header(file):
    log = load(file("user,item / a,Milk / a,Bread 2"))
    assert read_ids(file("Milk / Bread 2"), ["item"], log)["item"].tolist() == ["Milk", "Bread 2"]
