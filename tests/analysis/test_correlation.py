import numpy as np
import pandas as pd
import pytest

from crossrec_core import InputError, Study
from crossrec_core.analysis import canonical, correlation


def likes(domain, users, groups, seed=0):
    """Each user likes six items of their group's twelve."""
    random = np.random.default_rng(seed)
    rows = [
        (f"u{u}", f"{g}-{i}", domain) for u, g in zip(users, groups, strict=True) for i in random.permutation(12)[:6]
    ]
    return pd.DataFrame(rows, columns=["user", "item", "domain"])


USERS = np.arange(600)
BOOKS, FILMS = likes("Books", USERS, USERS % 6, 1), likes("Films", USERS, USERS % 6, 2)
DECOY = likes("Decoy", np.random.default_rng(3).permutation(USERS), USERS % 6, 1)


def study_of(*domains, **options):
    return Study.load(pd.concat(domains), **{"embedding": "svd"} | options)


@pytest.mark.parametrize("embedding", ["word2vec", "svd"])
def test_shared_taste_is_found_and_histories_given_to_the_wrong_users_are_not(embedding):
    table = study_of(BOOKS, FILMS, DECOY, embedding=embedding).correlate()
    fake = (table.domain_a == "Decoy") | (table.domain_b == "Decoy")
    assert list(table.columns[:6]) == ["domain_a", "domain_b", "shared_users", "in_sample", "held_out", "chance"]
    assert table.held_out[~fake].item() > 0.8
    assert table.held_out[fake].abs().max() <= 0.08
    assert table.in_sample[fake].min() > 0.25
    np.testing.assert_allclose(table.in_sample[fake], table.chance[fake], atol=0.06)


def test_a_pair_does_not_change_with_the_other_domains_or_its_order():
    alone = study_of(BOOKS, FILMS).correlate().iloc[0]
    study = study_of(BOOKS, FILMS, DECOY)
    assert correlation.correlation(study.task("Decoy"), "Films", "Books").held_out == alone.held_out
    assert study_of(BOOKS, FILMS, DECOY).correlate().iloc[1].equals(alone.rename(1))


def test_in_sample_is_the_textbook_canonical_correlation():
    random = np.random.default_rng(0)
    x = random.normal(size=(200, 6))
    y = x[:, :4] + random.normal(size=(200, 4))
    bases = [np.linalg.qr(view - view.mean(0))[0] for view in (x, y)]
    expected = np.linalg.svd(bases[0].T @ bases[1], compute_uv=False)
    np.testing.assert_allclose(canonical.in_sample(x, y, 4, 0)[0], expected, atol=1e-6)


@pytest.mark.parametrize("rows", [15, 40, 200])
def test_the_interval_of_pure_noise_seldom_excludes_zero(rows):
    random = np.random.default_rng(0)
    found = [canonical.held_out(*random.normal(size=(2, rows, 32)), 5, 0).mean(slice(None)) for _ in range(100)]
    assert sum(low > 0 or high < 0 for _, low, high in found) <= 9
    assert abs(np.mean([value for value, _, _ in found])) < 0.04


@pytest.mark.parametrize("shared", [1, 2, 9, 20])
def test_fewer_shared_users_than_dimensions_give_no_nan_and_no_claim(shared):
    row = study_of(BOOKS, likes("Films", USERS + 600 - shared, USERS % 6)).correlate().iloc[0]
    assert row.shared_users == shared
    assert row.notna().all()
    assert row.remark == "too few shared users to tell"


def test_a_domain_too_small_is_set_aside_by_name():
    result = study_of(BOOKS, FILMS, likes("Tiny", [1, 2], [0, 0])).correlations()
    assert len(result.table) == 1
    assert '"Tiny"' in result.notes[0]


@pytest.mark.parametrize(
    ("domains", "message"),
    [
        ([BOOKS], "two domains or more"),
        ([BOOKS, likes("Tiny", [1], [0])], 'too small to embed: "Tiny"'),
        ([BOOKS, likes("Films", USERS + 600, USERS % 6)], "no shared users"),
        ([BOOKS.assign(rating=2), FILMS.assign(rating=3)], "no likes"),
    ],
)
def test_what_cannot_be_related_gets_its_cause(domains, message):
    with pytest.raises(InputError, match=message):
        study_of(*domains).correlate()


def test_the_ends_of_an_axis_hold_the_same_taste_in_both_domains():
    ends = study_of(BOOKS, FILMS).pair("Films", "Books").ends
    furthest = ends.loc[ends[ends.axis == 1].position.abs().groupby(ends.domain).idxmax()]
    assert furthest["item"].str[0].nunique() == 1
    assert furthest.end.nunique() == 1


def test_an_axis_that_only_tells_when_people_were_active_is_marked():
    def spectrum(dates):
        dated = [one.assign(timestamp=one.user.str[1:].astype(int).map(dates)) for one in both]
        return study_of(*dated).pair("Books", "Films").spectrum

    both = likes("Books", USERS, USERS % 2, 1), likes("Films", USERS, USERS % 2, 2)
    assert spectrum(lambda user: f"{2010 + 10 * (user % 2)}-01-01").with_time[0] > 0.9
    assert spectrum(lambda user: f"{2010 + 10 * (user // 300)}-01-01").with_time[0] < 0.2


def test_saved_correlations_open_without_a_refit(tmp_path, monkeypatch):
    study = study_of(BOOKS, FILMS)
    table, ends = study.correlate(), study.pair("Books", "Films").ends
    study.save(tmp_path / "study.crossrec")
    monkeypatch.delattr(canonical, "held_out")
    opened = Study.load(tmp_path / "study.crossrec")
    pd.testing.assert_frame_equal(opened.correlate(), table)
    pd.testing.assert_frame_equal(opened.pair("Books", "Films").ends, ends)
