import numpy as np
import pandas as pd
import pytest

from crossrec_core import Cancelled, Study, watching
from crossrec_core.analysis import bench
from crossrec_core.data import demo
from tests.study import planted

EVENTS = pd.concat([planted.events(), planted.decoy("Decoy", 5, users=150), planted.decoy("Thin", 6, users=8)])
SMALL = planted.events(150)


@pytest.fixture(scope="module")
def study():
    return planted.study_of(EVENTS)


@pytest.fixture(scope="module")
def found(study):
    return study.selection("Films", top=10)


def test_the_planted_source_helps_and_no_decoy_does(found):
    table = found.table.set_index("candidate")
    assert table.index[table.verdict == "helps"].tolist() == ["Books"]
    assert table.correlation.idxmax() == "Books"
    assert table.loc["Books", ["shared_users", "reach"]].tolist() == [300, 60]
    assert found.combination.added == ("Books",)
    assert found.combination.gain.verdict == found.combination.back_test.verdict == "helps"


def test_all_candidates_are_judged_on_the_same_users_and_base(found):
    table = found.table.query("candidate != 'Thin'")
    assert set(table.users) == {300}
    assert table.base.nunique() == 1
    assert table.gain.tolist() == pytest.approx((table.recall - table.base).tolist())


def test_a_thin_candidate_is_unclear_with_the_reason(found):
    thin = found.table.set_index("candidate").loc["Thin"]
    assert thin.verdict == "unclear"
    assert "Too few shared users: 8" in thin.remark


def test_a_gain_of_the_size_called_detectable_is_mostly_found():
    """A decoy's row says what could have been detected. A weak source beside it puts that to the test."""
    everyone, tables = np.arange(150), []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        tastes, others = rng.integers(planted.GROUPS, size=(2, 150))
        weak = planted.domain("Weak", everyone, np.where(rng.random(150) < 0.35, tastes, others), 200 + seed)
        parts = [planted.domain("Films", everyone, tastes, 100 + seed), weak, planted.decoy("Decoy", 300 + seed, 150)]
        tables.append(planted.study_of(pd.concat(parts).drop(columns="timestamp")).select("Films", top=10))
    decoy, weak = (rows for _, rows in pd.concat(tables).groupby("candidate"))
    assert "helps" not in set(decoy.verdict)
    assert weak.gain.mean() < decoy.detectable.median() or (weak.verdict == "helps").mean() >= 0.7


def test_the_combination_is_measured_on_other_users_than_chose_it(monkeypatch):
    """Books is made to look worthless for the users who measure, and is chosen all the same."""
    measured, in_full, mixed = set(), bench.Bench.in_full, bench.Bench.mixed
    untimed = SMALL.drop(columns="timestamp")

    def record(self, method, sources, rows, *rest):
        measured.update(self.trial.people.users[rows].tolist())
        return in_full(self, method, sources, rows, *rest)

    def spoil(self, sources):
        theirs = pd.Index(self.trial.people.users).isin(measured)
        return mixed(self, sources) - 100 * theirs * ("Books" in sources)

    monkeypatch.setattr(bench.Bench, "in_full", record)
    first = planted.study_of(untimed).selection("Films", top=10).combination
    assert first.gain.users == len(measured) == 50
    monkeypatch.setattr(bench.Bench, "mixed", spoil)
    second = planted.study_of(untimed).selection("Films", top=10)
    assert second.table.set_index("candidate").verdict["Books"] == "hurts"
    assert second.combination == first


def test_a_copy_of_a_chosen_source_is_not_added_too():
    events = planted.events()
    copy = events.query("domain == 'Books'").assign(domain="Copy")
    found = planted.study_of(pd.concat([events, copy]).drop(columns="timestamp")).selection("Films", top=10)
    assert set(found.table.query("verdict == 'helps'").candidate) == {"Books", "Copy"}
    assert len(found.combination.added) == 1


def test_sources_come_before_bridges_and_a_bridge_lends_no_history(study):
    partials = []
    with watching(lambda step: step.partial is None or partials.append(step.partial.table)):
        table = study.select("Films", "Garden", top=10)
    assert table.role.tolist() == ["source"] * 3 + ["bridge"] * 3
    assert [len(part) for part in partials] == [1, 2, 3, 4, 5, 6]
    assert set(partials[2].role) == {"source"}
    assert table.query("verdict == 'helps'")[["candidate", "role"]].to_numpy().tolist() == [["Books", "source"]]


@pytest.mark.parametrize("jobs", [1, 2])
def test_cancelling_keeps_finished_rows_and_resuming_gives_the_same_result(jobs, monkeypatch):
    study, kept, tried, mixed = planted.study_of(SMALL, jobs=jobs), [], set(), bench.Bench.mixed

    def cancel(step):
        if step.partial is not None:
            kept.append(step.partial.table)
            raise Cancelled

    with pytest.raises(Cancelled), watching(cancel):
        study.select("Films", top=10)
    with monkeypatch.context() as patch:
        patch.setattr(bench.Bench, "mixed", lambda self, sources: tried.add(sources) or mixed(self, sources))
        resumed = study.select("Films", top=10)
    assert tried == {("Garden",)}
    assert kept[0].gain.tolist() == resumed.gain[:1].tolist()
    pd.testing.assert_frame_equal(resumed, planted.study_of(SMALL).select("Films", top=10), check_exact=True)


def test_more_linked_accounts_gain_more_and_all_of_them_give_the_selections_figure(study, found):
    table = study.linking("Books", "Films", top=10)
    assert table.shared_users.tolist() == [38, 75, 150, 300]
    assert table.gain.iloc[0] < table.gain.iloc[-1] == found.table.gain[0]


def test_the_overview_finds_the_related_pair_in_both_directions():
    table = planted.study_of(SMALL).gains(top=10)
    assert len(table) == 6
    helping = table.nlargest(2, "gain").query("verdict == 'helps'")
    assert set(zip(helping.candidate, helping.target, strict=True)) == {("Books", "Films"), ("Films", "Books")}


def test_the_demos_planted_truth_is_recovered():
    verdicts = Study.demo(embedding="svd").select(demo.TARGET).set_index("candidate").verdict
    assert verdicts[demo.STRONG] == "helps"
    assert verdicts[demo.UNRELATED] != "helps"
