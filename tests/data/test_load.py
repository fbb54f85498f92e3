import numpy as np
import pandas as pd
import pytest

from crossrec_core.data.domain import Rule
from crossrec_core.data.load import load
from crossrec_core.work.errors import InputError

SALES = "household_id,product_id,quantity / a,1,2 / a,2,1 / b,3,1 / b,4,1 / b,5,1 / b,1,0"
PRODUCTS = """product_id,department,product_category,product_type,size
1,Dairy,Fresh,Milk,1 l
2,Dairy,Fresh,Milk,2 l
3,Bakery,Fresh,Bread,
4,,Other,Stamps,"""


def reasons(log):
    return log.origin.left_out[["line", "reason", "user", "item"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("ratings", "like_from"),
    [([0, 1], 1), ([0.5, 5], 4), ([1, 2], 4), ([1, 10], 8), ([1, 7], None), ([20, 100], None), ([-1, 1], None)],
)
def test_the_like_rule_follows_the_scale(ratings, like_from):
    table = pd.DataFrame({"user": "a", "item": ["x", "y"], "rating": ratings})
    assert load(table)["log"].rule == Rule("rating", like_from)
    assert load(table, like_from=2)["log"].rule == Rule("rating", 2)


def test_the_scale_is_judged_on_the_whole_file_and_may_differ_between_files(file):
    tens, plays = file("user,item,domain,rating / a,1,A,10 / a,1,B,4"), file("user,item,plays / a,1,3", "Music.csv")
    assert load(tens, domains=["B"])["B"].rule.like_from == 8
    assert [domain.rule.kind for domain in load(tens, plays).domains.values()] == ["rating", "rating", "count"]
    with pytest.raises(InputError, match='In "A", a like is'):
        load(tens, file("user,item / a,2", "A.csv"))


def test_a_blank_rating_is_seen_but_no_like_and_is_counted(file):
    log = load(file("user,item,rating,qty / a,1,5,1 / a,2,,1"))
    assert (log["log"].seen.nnz, log["log"].likes.nnz) == (2, 1)
    assert "1 rows have no rating" in log.origin.notes[0]
    assert 'not from the count "qty"' in log.origin.notes[1]


def test_an_empty_name_switches_a_role_off(file):
    log = load(file("user,item,rating,qty / a,1,5,1"), columns={"rating": ""})
    assert log["log"].rule.kind == "count"
    assert log.origin.arguments == ("log.csv", "--column", "rating=")


def test_a_return_cancels_a_purchase(file):
    assert load(file("user,item,qty / a,1,2 / a,1,-2 / a,2,1"))["log"].popularity.tolist() == [0, 1]


def test_every_row_left_out_has_its_line_and_reason(file):
    log = load(file("user,item,domain / a,1,A / ,2,A /  / b, ,A / user,item,domain / c,3, / d,4,B"), domains=["A"])
    assert reasons(log) == [
        [3, "no user", "", "2"],
        [5, "no item", "b", ""],
        [6, "repeats the header", "user", "item"],
        [7, "no domain", "c", "3"],
        [8, "not in the chosen domains", "d", "4"],
    ]
    assert list(log.users) == ["a"]


def test_rows_and_files_in_another_order_give_the_same_log():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.integers(1, 5, (400, 6)), columns=["user", "item", "domain", "rating", "time", "title"])
    shuffled = rows.sample(frac=1, random_state=1)
    one, other = load(rows), load(shuffled[:150], shuffled[150:])
    assert one.digest == other.digest
    assert all(one[name].items.equals(other[name].items) for name in one.domains)
    assert one["1"].events.equals(one["1"].events.sort_values(["user", "item", "time", "value"], ignore_index=True))


def test_an_item_takes_its_most_frequent_title(file):
    log = load(file("user,item,title / a,1,? / b,1,Mug / c,1,Mug / d,1, / a,2,"))
    assert log["log"].items.title.tolist() == ["Mug", "2"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"domains": ["C"]}, 'no domain "C". The log has "A", "B"'),
        ({"columns": {"colour": "x"}}, "no column role"),
        ({"columns": {"rating": "x"}}, 'no column "x" for the rating: log.csv has "user"'),
        ({"encoding": "klingon"}, "no text encoding"),
        ({"items": pd.DataFrame({"item": ["x"]})}, 'shares no item with log.csv. It has "x", and the log has "1"'),
    ],
)
def test_a_bad_option_says_what_would_work(file, options, message):
    with pytest.raises(InputError, match=message):
        load(file("user,item,domain / a,1,A / a,1,B"), **options)


def test_a_catalogue_gives_domains_and_readable_titles(file):
    with pytest.raises(InputError, match='could be the domain: "department", "product_category"'):
        load(file(SALES), items=file(PRODUCTS))
    log = load(file(SALES), items=file(PRODUCTS), columns={"domain": "department"})
    assert log["Dairy"].items.title.tolist() == ["Milk (1)", "Milk (2)"]
    assert log["Dairy"].items["size"].tolist() == ["1 l", "2 l"]
    assert [row[1] for row in reasons(log)] == ["no department", "not in the catalogue", "zero quantity"]


def test_a_catalogue_column_may_stand_for_the_item(file, events):
    columns, tags = {"domain": "department", "item": "product_type"}, file("item,tag / 2,white", "tags.csv")
    log = load(file(SALES), items=file(PRODUCTS), columns=columns, item_tags=tags)
    assert events(log) == [("Bakery", "b", "Bread", 1), ("Dairy", "a", "Milk", 1), ("Dairy", "a", "Milk", 2)]
    assert list(log["Dairy"].items) == ["title", "department", "product_category", "product_type"]
    assert log.graphs[0].linked.tolist() == [False, True]
    assert any('"size" vary within a product_type' in note for note in log.origin.notes)


def test_an_item_of_several_categories_counts_in_its_first_or_in_its_only_chosen_one(file, events):
    log, items = file("user,item / a,1 / a,2 / a,3"), file("id,genres / 1,C|A / 2,B|A / 3,B")
    assert [(row[0], row[2]) for row in events(load(log, items=items))] == [("B", "2"), ("B", "3"), ("C", "1")]
    chosen = load(log, items=items, domains=["A", "B"])
    assert [(row[0], row[2]) for row in events(chosen)] == [("A", "1"), ("B", "3")]
    assert reasons(chosen) == [[3, "in several of the chosen domains", "a", "2"]]
    assert any("exactly one" in note for note in chosen.origin.notes)


@pytest.mark.parametrize(
    "logs",
    [
        {"log.csv": "user,item,domain / a,7,Books / a,7,Music"},
        {"books.csv": "user,item / a,7", "music.csv": "user,item / a,7"},
    ],
)
def test_a_catalogue_joins_on_domain_and_id(file, logs):
    items = file("item,domain,title / 7,Music,Song / 7,Books,Novel")
    log = load(*(file(text, name) for name, text in logs.items()), items=items)
    assert [log[name].items.title["7"] for name in ("Books", "Music")] == ["Novel", "Song"]


def test_a_catalogue_with_no_domains_joins_on_the_id_and_says_so(file):
    log = load(file("user,item,domain / a,7,A / a,7,B"), items=file("item,name,genre / 7,Seven,Crime"))
    assert [domain.items.title["7"] for domain in log.domains.values()] == ["Seven", "Seven"]
    assert any("1 ids found in several" in note for note in log.origin.notes)
