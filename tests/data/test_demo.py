import numpy as np
import pandas as pd
import pytest

from crossrec_core.data.demo import NOISE_GRAPH, STRONG, TARGET, TASTE_GRAPH, UNRELATED, WEAK, demo


@pytest.fixture(scope="module")
def log():
    return demo()


def leaning(domain, genre, opposite):
    """Each user's share of likes in one genre less that in its opposite; NaN with few likes."""
    sign = (domain.items.genre == genre).to_numpy(float) - (domain.items.genre == opposite).to_numpy(float)
    return pd.Series(domain.likes @ sign / np.where(domain.activity >= 3, domain.activity, np.nan))


def test_the_seed_decides_the_demo(log):
    assert log.origin.generated
    assert demo().digest == log.digest != demo(1).digest


def test_it_has_newcomers_dislikes_unique_titles_and_people_known_only_by_friends(log):
    assert (log.newcomers(TARGET) & (log.activity(log.domains) > 0)).sum() >= 800
    assert (log.known([]) & (log.activity(log.domains) == 0)).sum() >= 100
    assert 0.6 < log[TARGET].likes.nnz / log[TARGET].seen.nnz < 0.85
    assert pd.concat([domain.items.title for domain in log.domains.values()]).is_unique


def test_people_first_come_to_the_target_at_all_times(log):
    firsts = log[TARGET].events.groupby("user").time.min()
    assert np.histogram(firsts, 6, log.period)[0].min() >= 100


def test_domains_are_related_as_planted(log):
    films = leaning(log[TARGET], "Space", "History")
    assert 0.4 < films.corr(leaning(log[STRONG], "Space", "History")) < 0.85
    assert 0.1 < films.corr(leaning(log[WEAK], "Electronic", "Classical")) < 0.4
    assert abs(films.corr(leaning(log[UNRELATED], "Vegetables", "Flowers"))) < 0.1


def test_one_graph_carries_taste_and_the_other_does_not(log):
    films = leaning(log[TARGET], "Space", "History").to_numpy()
    rows = {graph.name: graph.rows for graph in log.graphs}
    alike = {
        name: pd.Series(films[rows[name].node]).corr(pd.Series(films[rows[name].other]))
        for name in rows
        if name in (TASTE_GRAPH, NOISE_GRAPH)
    }
    assert alike[TASTE_GRAPH] > 0.25
    assert abs(alike[NOISE_GRAPH]) < 0.08
