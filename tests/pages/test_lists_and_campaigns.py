"""The Recommendations, Audience and Kernel weights pages show what Python gives, for the view that the URL names."""

import numpy as np
import pandas as pd
import pytest

from crossrec_core import Study
from crossrec_core.data.load import Upload
from crossrec_core.present import kernels
from crossrec_core.present.gains import figures
from crossrec_core.present.lists import HIT
from pages._shared import filters
from tests.analysis.test_correlation import likes
from tests.pages.test_awkward_logs import findings, show  # noqa: F401

USERS = np.arange(400)
BOOKS, FILMS = likes("Books", USERS, USERS % 4, 1), likes("Films", USERS[:300], USERS[:300] % 4, 2)


@pytest.fixture(scope="module")
def study():
    """Four tastes, which friends share. One person a day first comes to Films."""
    books = BOOKS.assign(day=np.arange(len(BOOKS)) % 6 * 50, item="b" + BOOKS["item"])
    events = pd.concat([books, FILMS.assign(day=FILMS.user.str[1:].astype(int) + 1)])
    items = events[["item"]].drop_duplicates()
    return Study.load(
        events.assign(timestamp=1.7e9 + 86_400 * events.day).drop(columns="day"),
        items=items.assign(title="*The* " + items["item"], genre=items["item"].str[:-2].str.strip("-")),
        user_graphs={"friends": pd.DataFrame({"a": [f"u{u}" for u in USERS], "b": [f"u{u + 4}" for u in USERS]})},
        embedding="svd",
    )


@pytest.fixture
def page(show, study):  # noqa: F811
    return lambda name, **state: show(name, study, target="Films", **state)


def titles(app, column=0):
    return [cell.replace("\\", "").partition(". ")[2] for cell in app.table[-1].value.iloc[:, column]]


def test_it_opens_on_a_newcomer_whose_list_has_no_hits(page):
    app = page("recommendations")
    assert "is new to Films" in findings(app)[0]
    assert len(titles(app)) == 10
    assert HIT not in "".join(titles(page("recommendations", user="u7")))


def test_methods_stand_side_by_side_under_the_filters_of_the_url(page, study):
    app = page("recommendations", user="u350", compare="popular", per="genre", most="2")
    for column, method in enumerate(("blend", "popular")):
        expected = study.recommend("Films", users="u350", method=method, max_per={"genre": 2})
        assert titles(app, column) == expected.title.tolist()
    assert "--user u350 --max-per genre=2" in app.code[0].value
    assert r"\*The\*" in app.table[-1].value.iloc[0, 0]


def test_hits_come_from_a_labelled_test_whose_history_lacks_the_target(page, study):
    app = page("recommendations", user="u7", view="test")
    assert findings(app)[0].startswith("#### A test")
    assert [HIT in title for title in titles(app)] == study.rehearsal("u7", "Films").table.hit.tolist()
    assert set(app.table[0].value.Domain) == {"Books"}


def test_a_visitor_gets_the_taste_of_their_picks_and_can_drop_one(page):
    app = page("recommendations", view="visitor", pick=["b2-1", "b2-5", "gone"], **{"in": ["Books"] * 3})
    assert "known only by 2 picks" in findings(app)[0]
    assert all(title.startswith("*The* 2-") for title in titles(app)[:5])
    assert "known only by 1 pick" in findings(app.button("pick:('Books', 'b2-1')").click().run())[0]


def test_all_lists_are_made_only_on_request(page):
    assert len(page("recommendations").dataframe) == 1
    assert page("recommendations", all="True").dataframe[1].value.user.nunique() >= 100


def test_the_campaign_is_that_of_python_and_warns_off_the_control_group(page, study):
    app = page("audience", horizon="40", size="50", control="20", offers="2")
    shown, expected = app.dataframe[0].value, study.audience("Films", horizon=40, size=50, control=0.2, top=2)
    expected = expected.assign(chance=(100 * expected.chance).round(1))
    pd.testing.assert_frame_equal(shown, expected[["user", "chance", "group", "title_1", "title_2"]])
    assert any("Do not contact the control group" in notice.value for notice in app.info)
    assert "no control group" in page("audience", horizon="40", control="0", offers="2").warning[0].value


def test_a_horizon_that_fails_can_be_put_right(page):
    app = page("audience", horizon="9000", offers="2")
    assert "at most half the log" in app.warning[0].value
    assert "horizon)" not in app.warning[0].value.replace("\\", "")
    assert findings(app.number_input("url:horizon").set_value(40).run())


def test_domains_are_selected_for_the_length_and_filters_of_the_url(page, study):
    app = page("domain_selection", top="5", per="genre", most="2")
    expected = study.selection("Films", top=5, max_per={"genre": 2})
    assert app.dataframe[0].value.Gain.tolist() == figures(expected.table) != figures(study.select("Films", top=5))
    assert "--top 5 --max-per genre=2" in app.code[0].value


@pytest.mark.parametrize("detail", ["patterns", "methods", "table", "ids"])
def test_every_closer_look_at_the_graphs_has_a_table(page, study, detail):
    app = page("kernel_weights", detail=detail, pattern="9999")
    assert findings(app) == [f"#### {kernels.finding(study.kernel_weights('Films'))}"]
    assert len(app.table) + len(app.dataframe) == 1


@pytest.mark.parametrize(
    ("name", "bring"), [("audience", "Bring a log with a date"), ("kernel_weights", "Bring a file")]
)
def test_a_log_without_times_or_graphs_is_told_what_to_bring(show, name, bring):  # noqa: F811
    assert bring in show(name, Study.load(pd.concat([BOOKS, FILMS]))).info[0].value


def test_filters_become_the_words_of_the_command_line():
    chosen = {"block": Upload("old.csv", b""), "max_per": {"brand": 2}, "active_within": 30, "repeats": True}
    assert " ".join(filters.words(chosen)) == "--block old.csv --max-per brand=2 --active-within 30 --repeats"
    assert filters.words({}) == []
