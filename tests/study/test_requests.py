"""A request that cannot be served says why, and one that can gives the same answer anywhere."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from crossrec_core import InputError, Study
from tests.study import planted
from tests.study.planted import user

EVENTS = planted.events(60)
FILMS = EVENTS.query("domain == 'Films'")
UNTIMED = EVENTS.drop(columns="timestamp")
APART = EVENTS.assign(user=EVENTS.domain + EVENTS["user"])


@pytest.mark.parametrize(
    ("events", "method", "options", "message"),
    [
        (EVENTS, "recommend", {"target": "Flims"}, 'no domain "Flims".*"Books", "Films", "Garden"'),
        (EVENTS, "recommend", {"target": None}, "Name the target.*Books"),
        (EVENTS, "recommend", {"sources": ["Boks"]}, 'no domain "Boks"'),
        (EVENTS, "recommend", {"method": "magic"}, 'no method "magic".*blend'),
        (EVENTS, "recommend", {"method": "buy-again"}, "--repeats"),
        (EVENTS, "recommend", {"top": 0}, "--top"),
        (EVENTS, "recommend", {"top": 2.5}, "--top"),
        (EVENTS, "recommend", {"users": []}, "users is empty"),
        (EVENTS, "recommend", {"users": "a", "everyone": True}, "one of these at a time"),
        (EVENTS, "recommend", {"picks": {"Books": ["nothing"]}}, '"Books" has no item "nothing"'),
        (EVENTS, "recommend", {"picks": {"Garden": []}, "sources": "Books"}, "neither the target nor a source"),
        (EVENTS, "recommend", {"allow": ["nothing"]}, 'allow list matches no item of "Films"'),
        (EVENTS, "recommend", {"allow": []}, "allow list matches no item"),
        (EVENTS, "recommend", {"block": FILMS["item"]}, "block list leaves no item"),
        (EVENTS, "recommend", {"max_per": {"brand": 1}}, 'no column "brand".*"title"'),
        (EVENTS, "recommend", {"max_per": {"title": 0}}, "--max-per"),
        (EVENTS, "recommend", {"active_within": -1}, "--active-within"),
        (EVENTS, "recommend", {"active_within": 0.5}, "None of these.*--active-within"),
        (UNTIMED, "recommend", {"active_within": 30}, "--active-within needs a log with times"),
        (UNTIMED, "recommend", {"method": "trending"}, "needs times"),
        (FILMS, "recommend", {}, "Everyone has used.*--user"),
        (EVENTS.assign(rating=2), "recommend", {}, '"Films" has no likes'),
        (APART, "recommend", {"method": "cosine"}, "No path of shared users"),
        (APART, "evaluate", {}, "Only 0 users.*a split needs 20"),
        (EVENTS.assign(rating=2), "evaluate", {}, "no likes"),
        (EVENTS.assign(rating=2), "evaluate", {"protocol": "later"}, "no likes"),
        (FILMS, "evaluate", {"protocol": "newcomers"}, "--protocol existing"),
        (UNTIMED, "evaluate", {"protocol": "later"}, "later needs times"),
        (EVENTS, "evaluate", {"protocol": "sooner"}, 'no protocol "sooner".*newcomers'),
        (EVENTS, "evaluate", {"methods": ["magic"]}, 'no method "magic"'),
        (EVENTS, "evaluate", {"cutoff": "soon"}, '"soon" is no date'),
        (EVENTS, "evaluate", {"cutoff": "1999-01-01"}, "run from 2021-.* to 2021-"),
        (EVENTS, "evaluate", {"cutoff": "2021-06-01", "protocol": "existing"}, "--protocol later"),
        (FILMS, "select", {}, "second domain"),
        (EVENTS, "select", {"base": ["Books", "Garden"]}, "no domain left to try"),
        (EVENTS, "linking", {"candidate": "Films"}, "no candidate"),
        (EVENTS, "rehearsal", {"user": user(59)}, "too few likes"),
        (EVENTS, "rehearsal", {"user": "stranger"}, "not in the log|no user|unknown"),
        (UNTIMED, "audience", {}, "times"),
        (EVENTS, "audience", {"horizon": 400}, "horizon.*days"),
        (EVENTS, "audience", {"size": 0}, "--size"),
    ],
)
def test_a_bad_request_names_its_cause(events, method, options, message):
    with pytest.raises(InputError, match=message):
        getattr(planted.study_of(events), method)(**{"target": "Films"} | options)


@pytest.mark.parametrize(("options", "message"), [({"seed": -1}, "seed"), ({"embedding": "bert"}, "word2vec or svd")])
def test_bad_settings_say_what_would_work(options, message):
    with pytest.raises(InputError, match=message):
        Study.load(EVENTS, **options)


def test_ids_that_match_nothing_are_noted():
    notes = " ".join(planted.plain().lists("Films", users=["ghost"], block=["nothing"], method="popular").notes)
    assert '"ghost"' in notes
    assert '"nothing"' in notes


def test_someone_with_likes_only_outside_the_sources_is_not_said_to_have_none():
    gardener = EVENTS.query("domain == 'Garden'")[:6].assign(user="gardener", rating=5)
    table = planted.study_of(pd.concat([EVENTS, gardener])).recommend("Films", "Books", users="gardener")
    assert not table.because.str.endswith("this person has no likes to go on").any()


def test_a_rehearsal_marks_hits_from_a_fit_that_never_saw_them():
    events = planted.events()
    private = events[:1].assign(item="private", rating=5)
    found = planted.study_of(pd.concat([events, private])).rehearsal(user(0), "Films", top=100)
    liked = set(events.query("domain == 'Films' and user == 'u0000' and rating == 5")["item"])
    assert set(found.hidden["item"]) == liked | {"private"}
    assert set(found.table["item"][found.table.hit]) == liked


SCRIPT = """
from tests.study import planted
study = planted.study_of(planted.events(90).sample(frac=1, random_state=0), embedding=None, jobs=2)
print([study.recommend("Films", method=name).to_csv() for name in ("blend", "cosine", "mapping")])
"""


def test_another_process_gives_the_same_lists():
    study = planted.study_of(planted.events(90), embedding=None)
    wanted = [study.recommend("Films", method=name).to_csv() for name in ("blend", "cosine", "mapping")]
    environment = os.environ | {"PYTHONHASHSEED": "7", "PYTHONIOENCODING": "utf-8"}
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=Path(__file__).parents[2], env=environment)
    assert printed.decode().strip() == str(wanted)
