import hashlib
import json
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from crossrec_core.data.load import Upload, load
from crossrec_core.data.public import PublicSet, fetch
from crossrec_core.work.errors import InputError

MOVIELENS = {
    "ratings.csv": b"userId,movieId,rating,timestamp\n1,1,4.0,964982703\n2,2,2.0,964982704\n",
    "movies.csv": b'movieId,title,genres\n1,"One, The",Comedy|Drama\n2,Two,Drama\n',
    "tags.csv": b"userId,movieId,tag,timestamp\n1,2,funny,1445714994\n",
    "links.csv": b"movieId,imdbId\n1,1\n",
    "README.txt": b"Read me",
}
LASTFM = {
    "user_artists.dat": b"userID\tartistID\tweight\n1\t1\t30\n",
    "artists.dat": b'id\tname\turl\n1\t"Odd band\tx\n2\tOther\ty\n',
    "user_friends.dat": b"userID\tfriendID\n1\t2\n",
    "user_taggedartists.dat": b"userID\tartistID\ttagID\tday\tmonth\tyear\n1\t2\t7\t1\t4\t2009\n1\t1\t7\t1\t4\t2009\n",
    "tags.dat": b"tagID\ttagValue\n7\tfran\xe7ais\n",
}


def folder(path, files):
    for name, content in files.items():
        (path / name).write_bytes(content)
    return path


@pytest.mark.parametrize("files", [MOVIELENS, LASTFM])
def test_uploaded_files_are_recognised_like_their_folder(tmp_path, files):
    assert load(*(Upload(*file) for file in files.items())).digest == load(folder(tmp_path, files)).digest


def test_movielens_has_genres_titles_and_tags(tmp_path):
    log = load(folder(tmp_path, MOVIELENS))
    assert (list(log.domains), log["Comedy"].items.title["1"]) == (["Comedy", "Drama"], "One, The")
    assert [graph.rows.time[0] for graph in log.graphs] == [1445714994] * 2


def test_lastfm_has_counts_friends_and_named_tags(tmp_path):
    log = load(folder(tmp_path, LASTFM))
    assert (log["Artists"].rule.kind, log["Artists"].items.title.tolist()) == ("count", ['"Odd band', "Other"])
    assert [graph.name for graph in log.graphs] == ["tags", "friends", "tags"]
    assert list(log.graphs[0].tags) == ["français"]


def test_yelp_keeps_businesses_with_exactly_one_chosen_category(tmp_path, events):
    kinds = ["Pizza, Restaurants", "Shopping, Restaurants", "Shopping", None]
    records = {
        "business": [
            {"business_id": f"b{n}", "name": "Shop", "stars": 1, "categories": c} for n, c in enumerate(kinds)
        ],
        "review": [
            {"user_id": f"u{n}", "business_id": f"b{n}", "stars": 5.0, "date": "2016-03-09 10:00:00", "text": "a\nb"}
            for n in range(4)
        ],
        "user": [{"user_id": "u0", "friends": "stranger, u2"}, {"user_id": "u2", "friends": "None"}],
    }
    for name, rows in records.items():
        (tmp_path / f"yelp_academic_dataset_{name}.json").write_text("\n".join(map(json.dumps, rows)))
    log = load(tmp_path, domains=["Restaurants", "Shopping"])
    assert events(log) == [("Restaurants", "u0", "b0", 5), ("Shopping", "u2", "b2", 5)]
    assert (list(log.users), log.graphs[1].counts["links"]) == (["u0", "u2"], 1)
    assert "Pizza" in log.graphs[0].tags


def test_an_unknown_folder_names_the_known_ones(tmp_path):
    with pytest.raises(InputError, match=r"MovieLens: ratings\.csv and movies\.csv"):
        load(tmp_path)


@pytest.fixture
def served(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with zipfile.ZipFile(tmp_path / "small.zip", "w") as archive:
        for name, content in MOVIELENS.items():
            archive.writestr(f"ml/{name}", content)
    checksum = "sha256:" + hashlib.sha256((tmp_path / "small.zip").read_bytes()).hexdigest()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield PublicSet("Small", f"http://127.0.0.1:{server.server_port}/small.zip", "Any use", checksum), server
        server.shutdown()


def test_a_download_opens_and_is_kept_for_use_offline(served, tmp_path):
    public_set, server = served
    assert load(fetch(public_set, tmp_path / "cache")).origin.name == "MovieLens"
    server.shutdown()
    server.server_close()
    assert fetch(public_set, tmp_path / "cache").is_dir()
    with pytest.raises(InputError, match="offline"):
        fetch(public_set, tmp_path / "other")


def test_a_failed_download_leaves_nothing_behind(served, tmp_path):
    public_set, _ = served
    with pytest.raises(InputError, match="checksum"):
        fetch(replace(public_set, checksum="sha256:" + "0" * 64), tmp_path / "cache")
    with pytest.raises(InputError, match="404"):
        fetch(replace(public_set, url=public_set.url + "x"), tmp_path / "cache")
    assert not list((tmp_path / "cache").iterdir())
