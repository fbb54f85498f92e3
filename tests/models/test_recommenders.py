"""The one suite that every recommender passes."""

import io
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from crossrec_core import Study
from crossrec_core.data.domain import DAY
from crossrec_core.data.load import Upload
from crossrec_core.models.methods import METHODS
from tests.study import planted
from tests.study.planted import START, user

PEOPLE = [user(number) for number in (*range(20), *range(340, 360))]  # existing users, then newcomers
PERSONAL = [name for name in METHODS if name not in ("popular", "trending", "buy-again")]
GRUMP = pd.DataFrame(
    {"user": "grump", "item": ["films000", "books000"], "domain": ["Films", "Books"], "rating": 1, "timestamp": START}
)
EVENTS = pd.concat([planted.events(), GRUMP], ignore_index=True)
CATALOGUE = planted.catalogue(EVENTS)
LIKES = EVENTS.query("rating == 5")
FILMS = EVENTS.query("domain == 'Films'")


def build(order=0, **options):
    def shuffled(table):
        return table.sample(frac=1, random_state=order)

    graphs = {
        "user_graphs": {"friends": shuffled(planted.friends())},
        "item_tags": {"genres": shuffled(CATALOGUE[["item", "domain", "genre"]].rename(columns={"genre": "tag"}))},
    }
    return planted.study_of(shuffled(EVENTS), items=shuffled(CATALOGUE), **graphs, **options)


@pytest.fixture(scope="module")
def study():
    return build()


@pytest.fixture(scope="module")
def reordered():
    return build(order=1, jobs=2)


@pytest.fixture(params=METHODS)
def method(request):
    return request.param


@pytest.fixture
def ask(study, method):
    def lists(study=study, **options):
        who = {} if {"picks", "everyone"} & set(options) else {"users": PEOPLE}
        return study.recommend("Films", **{"method": method, "repeats": method == "buy-again"} | who | options)

    return lists


def pairs(table):
    return set(zip(table["user"], table["item"], strict=True))


def by_user(table):
    return {name: rows["item"].tolist() for name, rows in table.groupby("user")}


def named(because):
    return re.findall("“The (.*?)”", because)


def test_lists_are_full_ranked_and_without_blanks(ask):
    table = ask()
    assert list(table) == ["user", "rank", "item", "score", "title", "because"]
    assert table["user"].tolist() == np.repeat(PEOPLE, 10).tolist()
    assert table["rank"].tolist() == [*range(1, 11)] * len(PEOPLE)
    assert np.isfinite(table.score).all()
    assert (table.groupby("user").score.diff().dropna() <= 0).all()
    assert (table.title == "The " + table["item"]).all()
    assert table.because.str.len().gt(10).all()


def test_a_list_longer_than_the_catalogue_ends_without_padding_or_seen_items(ask, method):
    table = ask(top=2000)
    assert len(pairs(table)) == len(table)
    assert table.groupby("user").size().between(60, planted.ITEMS).all()
    assert np.isfinite(table.score).all()
    assert set(table["item"]) <= set(FILMS["item"])
    assert not pairs(table) & pairs(FILMS.query("rating == 1") if method == "buy-again" else FILMS)
    pd.testing.assert_frame_equal(table[table["rank"] <= 10].reset_index(drop=True), ask())


@pytest.mark.parametrize("method", PERSONAL)
def test_personal_methods_find_the_planted_taste(ask):
    table = ask()
    suits = table["user"].str[1:].astype(int) % 4 == table["item"].str[-3:].astype(int) % 4
    assert suits[:200].mean() > 0.6
    assert suits[200:].mean() > 0.6


def test_an_unknown_user_gets_bestsellers_and_is_told(ask, method):
    table = ask(users=["stranger"])
    assert table.because.str.contains("bestseller.*unknown").all()
    sales = LIKES.query("domain == 'Films'")["item"].value_counts()
    assert method == "trending" or sales[table["item"]].tolist() == sales.head(10).tolist()


def test_someone_with_only_dislikes_gets_bestsellers_and_is_told(ask, method):
    table, stranger = ask(users=["grump"], top=100), ask(users=["stranger"], top=100)
    assert table["item"].tolist() == [item for item in stranger["item"] if item != "films000"]
    assert table.because.str.contains("no likes" if method in PERSONAL else "bestseller").all()


def test_a_visitor_is_served_from_their_picks_with_no_refit(ask, study, method):
    ask()
    before = set(study.store.results)
    picks = {"Books": ["books001", "books005", "books009"], "Films": ["films001", "films005"]}
    table = ask(picks=picks)
    assert set(study.store.results) == before
    assert len(table) == 10
    assert (set(picks["Films"]) <= set(table["item"])) == (method == "buy-again")
    assert {item for because in table.because for item in named(because)} <= {*picks["Books"], *picks["Films"]}
    assert method not in PERSONAL or (table["item"].str[-3:].astype(int) % 4 == 1).mean() > 0.6


def test_reasons_name_only_the_persons_own_likes_and_never_a_person(ask, method):
    table = ask(top=30)
    cited = {(row.user, item) for row in table.itertuples() for item in named(row.because)}
    assert cited <= pairs(LIKES)
    assert bool(cited) == (method in PERSONAL)
    assert not table.because.str.contains(r"u\d{4}|[{}]").any()


def test_an_item_is_never_its_own_reason(ask):
    table = ask(repeats=True, top=30)
    assert not [row.because for row in table.itertuples() if row.item in named(row.because)]


@pytest.mark.parametrize("method", PERSONAL)
def test_a_personal_list_calls_no_slow_seller_a_bestseller(ask):
    table, sales = ask(top=80), LIKES.query("domain == 'Films'")["item"].value_counts()
    claimed = table[table.because.str.startswith("A bestseller")]
    assert not claimed[claimed["item"].map(sales) <= sales.quantile(0.1)].because.tolist()


def test_allow_and_block_only_strike_items_from_the_ranking(ask):
    allow, block = [f"films{n:03}" for n in range(0, 80, 3)], [f"films{n:03}" for n in range(0, 80, 2)]
    wanted = {
        name: [item for item in items if item in allow and item not in block][:10]
        for name, items in by_user(ask(top=80)).items()
    }
    assert by_user(ask(allow=allow, block=block)) == wanted


@pytest.mark.parametrize(("caps", "top"), [({"genre": 1}, 2), ({"genre": 2, "studio": 1}, 10)])
def test_caps_equal_a_plain_walk_down_the_ranking(ask, caps, top):
    details, wanted = CATALOGUE.set_index("item").to_dict("index"), {}
    for name, ranking in by_user(ask(top=80)).items():
        used, wanted[name] = Counter(), []
        for item in ranking:
            values = {details[item][column]: most for column, most in caps.items() if details[item][column]}
            if len(wanted[name]) < top and all(used[value] < most for value, most in values.items()):
                wanted[name].append(item)
                used.update(list(values))
    assert by_user(ask(max_per=caps, top=top)) == wanted


def test_active_within_keeps_only_users_and_items_seen_lately(ask):
    lately = EVENTS[EVENTS.timestamp >= EVENTS.timestamp.max() - 30 * DAY]
    table = ask(everyone=True, active_within=30, top=80)
    assert set(table["user"]) == set(lately["user"])
    assert set(table["item"]) == set(lately.query("domain == 'Films'")["item"]) < set(FILMS["item"])


def test_repeats_bring_back_likes_but_never_dislikes(ask):
    listed = pairs(ask(repeats=True, top=80))
    theirs = FILMS[FILMS["user"].isin(PEOPLE)]
    assert pairs(theirs.query("rating == 5")) <= listed
    assert not pairs(theirs.query("rating == 1")) & listed


def test_a_list_does_not_depend_on_who_else_is_asked_for(ask):
    everyone = ask(everyone=True)
    for name in (PEOPLE[3], PEOPLE[-1]):
        wanted = everyone[everyone["user"] == name].reset_index(drop=True)
        pd.testing.assert_frame_equal(ask(users=[name]), wanted, check_exact=True)


def test_the_order_of_rows_and_the_number_of_jobs_change_no_list(ask, reordered):
    pd.testing.assert_frame_equal(ask(reordered), ask(), check_exact=True)


def test_a_reopened_study_gives_the_same_lists_with_no_refit(ask, study):
    wanted, file = ask(), io.BytesIO()
    study.save(file)
    reopened = Study.load(Upload("shop.crossrec", file.getvalue()))
    before = set(reopened.store.results)
    pd.testing.assert_frame_equal(ask(reopened), wanted, check_exact=True)
    assert set(reopened.store.results) == before
