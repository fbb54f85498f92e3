import numpy as np
import pytest
from scipy.linalg import qr, svdvals

from crossrec_core.models.alignment import View, align

EVERYONE = np.arange(1500)
TASTE = np.random.default_rng(0).normal(size=(len(EVERYONE), 4)) * [2, 1.4, 1, 0.7]


def view(seed, users=EVERYONE, size=8, related=1.0):
    rng = np.random.default_rng(seed)
    vectors = related * TASTE[users] @ rng.normal(size=(4, size)) + 2 * rng.normal(size=(len(users), size))
    return View(users, vectors - vectors.mean(0))


def agreement(a, b):
    """The correlation of each pair of columns."""
    return np.array([np.corrcoef(x, y)[0, 1] for x, y in zip(a.T, b.T, strict=True)])


def test_two_domains_without_shrinkage_are_plain_cca():
    views = {"a": view(1), "b": view(2, size=6)}
    found = align(views, "a", ridge=0, shrink=False)
    bases = [qr(one.vectors, mode="economic")[0] for one in views.values()]
    wanted = svdvals(bases[0].T @ bases[1])
    assert found.strengths == pytest.approx(wanted)
    assert agreement(*(views[name].vectors @ found.axes[name] for name in views)) == pytest.approx(wanted)


def test_three_domains_without_shrinkage_agree_with_cca_zoo():
    linear = pytest.importorskip("cca_zoo.linear")
    views = {"a": view(1), "b": view(2, size=6), "c": view(3, size=10)}
    found = align(views, "a", ridge=0, shrink=False)
    oracle = linear.MCCA(4).fit([one.vectors for one in views.values()])
    ours, theirs = np.vstack([found.axes[name][:, :4] for name in views]), np.vstack(oracle.weights_)
    assert np.abs(agreement(ours, theirs)) == pytest.approx(1)


def test_small_noise_domains_change_next_to_nothing():
    real = {"a": view(1, size=32), "b": view(2, size=32)}
    noise = {f"noise{n}": view(10 + n, EVERYONE[:40], 32, related=0) for n in range(4)}

    def scores(views, **options):
        axes = align(views, "a", **options).axes
        return ((real["a"].vectors[:100] @ axes["a"]) @ (real["b"].vectors[:100] @ axes["b"]).T).reshape(-1, 1)

    assert agreement(scores(real), scores(real | noise)) > 0.999
    assert agreement(scores(real, shrink=False), scores(real | noise, shrink=False)) < 0.9


def test_domains_linked_only_through_a_third_are_aligned():
    a, c = view(1), view(3)
    halves = {"a": View(EVERYONE[:700], a.vectors[:700]), "c": View(EVERYONE[700:1400], c.vectors[700:1400])}
    assert not align(halves, "a").axes
    axes = align(halves | {"b": view(2)}, "a").axes
    assert agreement(a.vectors[1400:] @ axes["a"], c.vectors[1400:] @ axes["c"])[0] > 0.6


@pytest.mark.parametrize("shared", [1, 2, 5, 20])
def test_fewer_shared_users_than_dimensions_give_no_nan_and_no_confidence(shared):
    for seed in range(5):
        a, b = view(seed, EVERYONE[:300], 32, 0), view(seed + 9, EVERYONE[300 - shared : 600], 32, 0)
        found = align({"a": a, "b": b}, "a")
        assert all(np.isfinite(axes).all() for axes in found.axes.values())
        assert found.strengths.max(initial=0) < 0.05
