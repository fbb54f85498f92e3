import numpy as np
import pandas as pd
import pytest

from crossrec_core.analysis import protocols
from tests.study import planted

QUICK = {"top": 10, "methods": ["blend"]}


def rows(table):
    return table.set_index("method")


@pytest.mark.parametrize("protocol", protocols.PROTOCOLS)
def test_the_blend_beats_bestsellers_where_taste_is_planted(protocol):
    table = rows(planted.plain().evaluate("Films", protocol=protocol, **QUICK))
    assert table.verdict["blend"] == "helps"
    assert table.gain["blend"] == pytest.approx(table.recall["blend"] - table.recall["popular"])
    assert (table.low < table.recall).all()
    assert (table.recall < table.high).all()


def test_with_a_source_of_pure_noise_the_blend_is_as_good_as_bestsellers():
    blend = rows(planted.plain().evaluate("Films", "Garden", **QUICK)).loc["blend"]
    assert blend.gain_low < 0 < blend.gain_high
    assert blend.served == 1


def test_someone_whom_a_method_cannot_serve_gets_bestsellers_and_still_counts():
    table = rows(planted.plain().evaluate("Films", top=10, methods=["kernel"]))
    assert (table.served["kernel"], table.gain["kernel"]) == (0, 0)
    assert table.users.tolist() == [300, 300]


def test_stored_figures_are_not_reused_for_another_length_or_filter():
    def recall(**options):
        return planted.plain().evaluate("Films", methods=["popular"], **options).recall[0]

    half = [f"films{n:03}" for n in range(40)]
    assert recall(top=5) < recall(top=10) < 0.99 < recall(top=500)
    assert recall(top=500, allow=half) + recall(top=500, block=half) == pytest.approx(recall(top=500))
    assert recall(top=10, max_per={"title": 1}) == recall(top=10)


def test_with_repeats_the_baseline_is_buying_again():
    events = planted.events(120)
    habits = pd.concat([events.assign(timestamp=events.timestamp + days * 86_400) for days in (0, 50, 100)])
    found = planted.study_of(habits).evaluation("Films", repeats=True, top=6, methods=["popular"])
    assert (found.protocol, found.baseline) == ("existing", "buy-again")
    assert rows(found.table).recall["buy-again"] == pytest.approx(1)


def test_a_large_log_is_scored_on_a_sample_and_says_so(monkeypatch):
    monkeypatch.setattr(protocols, "MOST_USERS", 100)
    study = planted.study_of(planted.events())
    evaluation, selection = study.evaluation("Films", **QUICK), study.selection("Films", top=10)
    for found in (evaluation, selection):
        assert set(found.table.users) == {100}
        assert any("sample of 100 of 300" in note for note in found.notes)
    assert max(len(fold.users) for fold in protocols.plan(study.task("Films"), "newcomers").folds) <= 300 / 5


def test_the_back_test_says_when_it_could_not_use_a_source_without_times():
    events = planted.events()
    study = planted.study_of(events.assign(timestamp=events.timestamp.mask(events.domain == "Books")))
    assert any("Books" in note for note in study.evaluation("Films", protocol="later", methods=["popular"]).notes)


def test_someone_with_undated_history_in_the_target_is_no_first_time_user():
    events = planted.events()
    undated = events.query("domain == 'Films' and user < 'u0150'").drop_duplicates("user").assign(timestamp=np.nan)
    task = planted.study_of(pd.concat([events, undated.assign(item="old")])).task("Films")
    assert min(fold.users.min() for fold in protocols.plan(task, "later", group="newcomers").folds) >= 150


@pytest.fixture(scope="module")
def twinned():
    """Copies lists half of the films again under other ids, and has no taste of its own."""
    films = planted.decoy("Films", 7)
    copies = films.query("item < 'films040'").assign(domain="Copies", item=lambda rows: "copy" + rows["item"].str[5:])
    return planted.study_of(pd.concat([films.query("user < 'u0300'"), copies])), copies


def test_twins_are_reported_and_never_listed(twinned):
    study, copies = twinned
    made = study.lists("Films", top=80)
    assert any("twin" in note for note in made.notes)
    own = copies.assign(item="films" + copies["item"].str[4:])
    assert made.table.merge(own, on=["user", "item"]).empty
    assert not any("twin" in note for note in planted.plain().lists("Films", method="popular").notes)


def test_a_twin_is_no_answer(twinned):
    study, _ = twinned
    twins = [f"films{n:03}" for n in range(40)]
    assert study.evaluate("Films", top=80, allow=twins, methods=["popular"]).recall[0] < 0.01


def test_the_same_id_makes_a_twin_only_with_an_overlap_far_above_chance():
    films = planted.decoy("Films", 7)

    def reported(source):
        study = planted.study_of(pd.concat([films, source.assign(domain="Other")]))
        return any("twin" in note for note in study.lists("Films", everyone=True, method="popular").notes)

    assert reported(films[::2])
    assert not reported(planted.decoy("Films", 8))
