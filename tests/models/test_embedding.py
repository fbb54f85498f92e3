import gensim.models
import numpy as np
import pandas as pd
import pytest

from crossrec_core.data.load import load
from crossrec_core.models.algebra import unit
from crossrec_core.models.embedding import embed
from tests.study import planted

KINDS = pytest.mark.parametrize("kind", ["word2vec", "svd"])
BOOKS = planted.events(200).query("domain == 'Books'")[["user", "item"]]


def domain(table):
    return load(table.assign(domain="Books"))["Books"]


@pytest.fixture
def trained(monkeypatch):
    """The sentences and options that gensim was given."""
    calls, original = [], gensim.models.Word2Vec

    def record(sentences, **options):
        calls.append((sentences, options))
        return original(sentences, **options | {"epochs": 1})

    monkeypatch.setattr(gensim.models, "Word2Vec", record)
    return calls


@KINDS
def test_an_items_nearest_suits_the_same_taste_also_when_ids_look_like_positions(kind):
    books = domain(BOOKS.assign(item=BOOKS["item"].str[-3:].astype(int)))
    vectors, taste = unit(embed(books, kind, 0).centred), books.items.index.astype(int) % planted.GROUPS
    nearest = (vectors @ vectors.T - 2 * np.eye(len(vectors))).argmax(1)
    assert (taste[nearest] == taste).mean() > 0.85


@KINDS
def test_an_item_seen_only_alone_is_kept_out_and_one_seen_once_in_company_is_not(kind):
    extra = pd.DataFrame({"user": ["x", "y", planted.user(0)], "item": ["alone", "alone", "once"]})
    books = domain(pd.concat([BOOKS, extra]))
    embedding = embed(books, kind, 0)
    assert books.items.index[~embedding.centred.any(axis=1)].tolist() == ["alone"]
    assert not embedding.users(books.likes[-2:]).any()


@KINDS
def test_the_seed_decides_the_vectors_and_the_order_of_rows_does_not(kind):
    few = BOOKS[:300]
    first = embed(domain(few), kind, 0).items
    assert np.array_equal(first, embed(domain(few[::-1]), kind, 0).items)
    assert not np.array_equal(first, embed(domain(few), kind, 1).items)


def test_a_vocabulary_of_one_item_never_reaches_gensim(trained):
    assert embed(domain(BOOKS.assign(item="only")), "word2vec", 0) is None
    assert not trained


def test_skip_gram_is_hierarchical_repeatable_and_drops_no_event(trained):
    embed(domain(BOOKS), "word2vec", 0)
    [(sentences, options)] = trained
    assert options.items() >= {"sg": 1, "hs": 1, "negative": 0, "sample": 0, "min_count": 1, "workers": 1}.items()
    assert sum(map(len, sentences)) == len(BOOKS)
    assert all(isinstance(word, str) for sentence in sentences for word in sentence)


def test_a_history_too_long_for_gensim_is_split_in_time_order(trained):
    count = 10_050
    long = pd.DataFrame(
        {"user": "a", "item": [f"a{n:05}" for n in range(count)], "timestamp": 1.6e9 - np.arange(count)}
    )
    embed(domain(pd.concat([long, BOOKS.assign(timestamp=1.6e9)])), "word2vec", 0)
    sentences = trained[0][0]
    assert max(map(len, sentences)) <= 10_000
    assert [*map(int, sentences[0] + sentences[1])] == list(range(count))[::-1]


def test_a_domain_too_small_to_embed_is_named_and_the_others_still_serve():
    tiny = planted.decoy("Tiny", 5, users=3)
    study = planted.study_of(pd.concat([planted.events(), tiny]))
    alone = planted.plain().recommend("Films", method="cosine")
    assert study.recommend("Films", method="cosine")["item"].equals(alone["item"])
    assert any('"Tiny"' in note for note in study.lists("Films", method="cosine").notes)
