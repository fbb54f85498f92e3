import bz2
import gzip
import io
import lzma
import zipfile

import pandas as pd
import pytest

from crossrec_core.data import events, files
from crossrec_core.data.load import Upload, load, preview, read_ids
from crossrec_core.work.errors import InputError

CLEAN = """user,item,domain,rating,timestamp,title
NA,007,Books,4.5,2024-01-15,Café noir
1234567890123456789012,1e5,Books,3,2024-02-03,It's plain
NA,007,Films,5,2024-03-25,Big
"""
FRAME = pd.read_csv(io.StringIO(CLEAN), dtype={"user": str, "item": str}, keep_default_na=False)
DATES = pd.to_datetime(FRAME.timestamp)


def written(method, frame=FRAME, **options):
    stream = io.BytesIO()
    getattr(frame, method)(stream, index=False, **options)
    return stream.getvalue()


def dated(times):
    return written("to_csv", FRAME.assign(timestamp=times))


def zipped(**members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(f"{name}.csv", content)
    return stream.getvalue()


def content(log):
    return log.digest, list(log.users), [domain.items.title.to_dict() for domain in log.domains.values()]


VARIANTS = {
    "log.csv.gz": gzip.compress(CLEAN.encode()),
    "log.csv.bz2": bz2.compress(CLEAN.encode()),
    "log.csv.xz": lzma.compress(CLEAN.encode()),
    "log.zip": zipped(log=CLEAN),
    "log.tsv": CLEAN.replace(",", "\t"),
    "log.parquet": written("to_parquet", FRAME.assign(timestamp=DATES)),
    "log.jsonl": written("to_json", orient="records", lines=True),
    "log.xlsx": written("to_excel", FRAME.assign(timestamp=DATES), startrow=2, startcol=1),
    "semicolons.csv": CLEAN.replace(",", ";").replace("4.5", "4,5"),
    "WINDOWS.CSV": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title.csv": "Ratings, first quarter\n\n" + CLEAN,
    "empty-rows.csv": CLEAN.replace("noir\n", "noir\n\n,,,,,\n  \n"),
    "padded.csv": CLEAN.replace(",", ", "),
    "names.csv": "reviewerID,SKU,Category,Stars,Order Date,Product Name" + CLEAN[CLEAN.index("\n") :],
    "recbole.inter": "user_id:token,item_id:token,domain,rating:float,timestamp,title" + CLEAN[CLEAN.index("\n") :],
    "backwards.csv": written("to_csv", FRAME[::-1]),
    "domain-case.csv": CLEAN.replace("1e5,Books", "1e5,books"),
    "seconds.csv": dated(DATES.astype("datetime64[s]").astype(int)),
    "milliseconds.csv": dated(DATES.astype("datetime64[ms]").astype(int)),
    "day-first.csv": dated(DATES.dt.strftime("%d.%m.%Y")),
    "month-first.csv": dated(DATES.dt.strftime("%m/%d/%y 12:00 AM")),
    "month-names.csv": dated(DATES.dt.strftime("%d %b %Y")),
    "compact-dates.csv": dated(DATES.dt.strftime("%Y%m%d")),
    "zones.csv": dated(DATES.dt.strftime("%Y-%m-%dT02:00:00+02:00")),
    "gmt-offsets.csv": dated(DATES.dt.strftime("%a %b %d %Y 02:00:00 GMT+0200")),
    "total-row.csv": CLEAN + "Total,3,Books,12.5,,\n",
    "day-numbers.csv": dated([45306, 45325, 45376]),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_file_as_people_save_it_gives_the_clean_log(name):
    data = VARIANTS[name]
    assert content(load(Upload(name, data.encode() if isinstance(data, str) else data))) == content(load(FRAME))


def test_ids_stay_text_and_times_become_seconds(file, events):
    log = load(file(CLEAN))
    assert events(log)[:2] == [("Books", "1234567890123456789012", "1e5", 3), ("Books", "NA", "007", 4.5)]
    assert log.period == (1705276800, 1711324800)


def test_numbers_as_ids_keep_their_digits(file, events):
    line = '{"user": 12345678901234567890123, "item": 1.50}'
    assert events(load(file(line, "a.jsonl"))) == [("a", "12345678901234567890123", "1.50", 1)]
    assert list(load(pd.DataFrame({"user": [1e15, None], "item": [7, "x"]})).users) == ["1000000000000000"]


BAD = [
    ("a.csv", b"", "a.csv is empty"),
    ("a.csv", b"\n \n", "a.csv is empty"),
    ("a.csv", b"user,item\n", "no rows"),
    ("a.csv", b"user,thing\na,b\n", 'no item column. Its columns are "user", "thing"'),
    ("a.csv", b"user_id,Customer ID,item\na,b,c\n", 'could be the user: "user_id", "Customer ID"'),
    ("a.csv", b"user,item,item\na,b,c\n", "could be the item"),
    ("a.csv", b"Title\nuser,item,rating\na,b,4\n\na,c,five\n", 'a.csv, line 5: the rating "five" is not a number'),
    ("a.csv", b'user,item,rating\na,"b\nb",4\na,c,five\n', "line 4: the rating"),
    ("a.csv", b"user,item,rating\na,b,inf\n", "line 2: the rating"),
    ("a.csv", b"user;item;count\na;b;3\na;c;1.200\n", "line 3.*decimals or thousands"),
    ("a.csv", b"user;item;rating\na;b;3,5\na;c;4,5\na;d;4.5\n", "line 4.*another decimal mark"),
    ("a.csv", b"user,item,date\na,b,01/02/2024\n", "line 2.*--date-order"),
    ("a.csv", b"user,item,date\na,b,13/02/2024\na,b,02/13/2024\n", "line 3.*does not fit the date order"),
    ("a.csv", b"user,item,date\na,b,2024-01-02\na,c,12:30\n", 'line 3: the time "12:30" is not a date'),
    ("a.csv", b"user,item,rating\na,b,4\na,c,4\na,d", "line 4.*cut short"),
    ("a.csv", b'user,item\na,"b\nc,d\ne,f\n', "line 2: a quotation mark"),
    ("a.csv", b'user,item\na,"b\nc,d\ne,12" f\n', "line 2: a quotation mark"),
    ("a.csv", b"user,item\n" + b"a,b\n" * 5000 + b"a,caf\xe9\n", "line 5002: this is not UTF-8.*--encoding"),
    ("a.csv", b"user,item\n,b\n", r"No row of a is left: no user \(1\)"),
    ("a.jsonl", b'{"user": 1, "item": 2}\n\n{"user": 1, "it', "line 3: not one whole JSON object"),
    ("a.csv.gz", VARIANTS["log.csv.gz"][:-20], "cut short"),
    ("a.parquet", VARIANTS["log.parquet"][:-20], "cut short"),
    ("a.xlsx", VARIANTS["log.xlsx"][:-200], "cut short"),
    ("a.zip", zipped(a=CLEAN, b=CLEAN), "holds 2 files"),
]


@pytest.mark.parametrize(("name", "data", "message"), BAD, ids=[case[2] for case in BAD])
def test_a_bad_file_gets_a_message_that_names_the_cause(name, data, message):
    with pytest.raises(InputError, match=message):
        load(Upload(name, data))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_named_encoding_is_read(encoding):
    assert content(load(Upload("a.csv", CLEAN.encode(encoding)), encoding=encoding)) == content(load(FRAME))


def test_a_named_date_order_settles_an_ambiguous_date(file):
    log = file("user,item,date / a,b,01/02/1970")
    assert [load(log, date_order=order).period[0] / 86400 for order in ("dmy", "mdy")] == [31, 1]


def test_a_placeholder_date_is_no_time(file):
    assert load(file("user,item,date / a,b,1970-01-02 / a,c,9999-12-31 / a,d,0001-01-01")).period == (86400, 86400)


def test_ids_that_look_like_column_names_do_not_move_the_header(file, events):
    log = load(file("Kunde,Artikel / user1,item1 / user2,item2"), columns={"user": "kunde", "item": "Artikel"})
    assert len(events(log)) == 2


def test_the_name_of_an_upload_is_never_opened(tmp_path, events):
    (path := tmp_path / "a.csv").write_text("user,item\non,disk\n")
    assert events(load(Upload(str(path), b"user,item\nin,memory\n"))) == [("a", "in", "memory", 1)]
    with pytest.raises(InputError, match="cannot be read"):
        load(tmp_path / "missing.csv")


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [(files, "MOST_BYTES", "larger than"), (files, "ALWAYS_UNPACKED", "unpacks to"), (events, "MOST_DOMAINS", "2 dom")],
)
def test_input_beyond_a_limit_is_refused(monkeypatch, module, limit, message):
    packed = Upload("a.csv.gz", gzip.compress(b"user,item,domain\n" + b"a,b,c\na,b,d\n" * 20_000))
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(InputError, match=message):
        load(packed)


def test_a_preview_shows_missing_and_rival_columns_without_failing(file):
    seen = preview(file("user_id,Customer ID,Stars / 007,b,five / 008,c,1"), rows=1)
    assert seen.rows.to_numpy().tolist() == [["007", "b", "five"]]
    assert (seen.fits["user"], seen.fits["item"], seen.fits["rating"]) == (("user_id", "Customer ID"), (), ("Stars",))
    assert len(preview(Upload("a.parquet", VARIANTS["log.parquet"]), rows=2).rows) == 2


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("user / 9 / 007 / 9", ["9", "007", "9"]),
        ("age,Customer ID / 30,9", ["9"]),
        ("VIPs / u1 / u2", ["u1", "u2"]),
        ("user1 / user2", ["user1", "user2"]),
        ("ann / bob", ["ann", "bob"]),
        ("u1", ["u1"]),
    ],
)
def test_a_list_of_ids_keeps_its_order_and_its_first_id(file, text, ids):
    assert read_ids(file(text), ["user"])["user"].tolist() == ids


def test_a_list_of_items_has_domains_only_if_its_file_does(file):
    assert list(read_ids(file("sku,department / 1,A"), ["item", "domain"])) == ["item", "domain"]
    assert list(read_ids(file("sku / 1"), ["item", "domain"])) == ["item"]
    with pytest.raises(InputError, match="line 3: the item is blank"):
        read_ids(file("user,item / a,1 / b,"), ["user", "item"])
