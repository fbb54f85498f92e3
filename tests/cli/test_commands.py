import os
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner

from crossrec_core import Study
from crossrec_core.cli.main import main
from crossrec_core.data.demo import demo_tables


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A third of the demo's users in three domains, as files."""
    folder, tables = tmp_path_factory.mktemp("files"), demo_tables()
    ratings = tables["ratings"].query("user < 'u1000' and domain in ['Films', 'Books', 'Garden']")
    ratings.to_csv(folder / "log.csv", index=False)
    tables["friends"].to_csv(folder / "friends.csv", index=False)
    tables["items"].to_csv(folder / "items.csv", index=False)
    ratings.query("domain == 'Films'")[["user", "item"]].head(5).to_csv(folder / "pairs.csv", index=False)
    (folder / "empty.csv").write_text("")
    (folder / "words.csv").write_text("user,item,rating\na,x,5\nb,y,five\n")
    (folder / "dislikes.csv").write_text("user,item,domain,rating\na,x,A,1\nb,y,A,2\na,z,B,3\n")
    return folder


@pytest.fixture
def run(folder, monkeypatch):
    monkeypatch.chdir(folder)
    return lambda line: CliRunner().invoke(main, line.split(), catch_exceptions=False)


@pytest.mark.parametrize(
    ("line", "ask", "columns"),
    [
        ("inspect", lambda study: study.inspect(), "domain users items events likes"),
        ("correlate", lambda study: study.correlate(), "domain_a domain_b shared_users in_sample held_out chance"),
        (
            "recommend --target Films --source Books --top 3 --max-per genre=1 --active-within 200",
            lambda study: study.recommend("Films", "Books", top=3, max_per={"genre": 1}, active_within=200),
            "user rank item score title because",
        ),
        (
            "evaluate --target Films --method mapping --top 20",
            lambda study: study.evaluate("Films", methods=["mapping"], top=20),
            "method recall low high ndcg coverage",
        ),
        (
            "select --target Films --source Garden",
            lambda study: study.select("Films", "Garden"),
            "candidate role gain low high verdict",
        ),
        (
            "kernels --target Films --rank 3",
            lambda study: study.kernels("Films", rank=3),
            "side graph weight gain low high verdict",
        ),
        (
            "predict --target Films --pairs pairs.csv",
            lambda study: study.predict("pairs.csv", "Films"),
            "user item prediction",
        ),
        (
            "audience --target Films --horizon 200 --size 40 --control 0.25",
            lambda study: study.audience("Films", horizon=200, size=40, control=0.25),
            "user chance group offer_1 title_1 because_1",
        ),
    ],
)
def test_a_command_gives_the_table_that_python_gives(run, line, ask, columns):
    result = run(
        f"{line} log.csv --items items.csv --user-graph friends.csv --embedding svd --seed 3 --output out.parquet"
    )
    study = Study.load("log.csv", items="items.csv", user_graphs="friends.csv", embedding="svd", seed=3)
    assert (result.exit_code, result.stdout) == (0, "")
    written = pd.read_parquet("out.parquet")
    assert list(written)[: len(columns.split())] == columns.split()
    pd.testing.assert_frame_equal(written, ask(study), check_dtype=False)


def test_the_table_goes_to_standard_output_and_the_notes_to_standard_error(run):
    result = run("recommend log.csv --target Films --user nobody --top 2")
    header, *rows = result.stdout.splitlines()
    assert header.split() == ["user", "rank", "item", "score", "title", "because"]
    assert [row.split()[:2] for row in rows] == [["nobody", "1"], ["nobody", "2"]]
    assert "unknown" in rows[0]
    assert "a rating of 4 or more" in result.stderr


def test_a_saved_study_gives_the_same_lists_without_fitting(run):
    asked = "recommend --target Films --top 3"
    assert run("save log.csv --target Films --embedding svd --seed 2 --output kept.crossrec").exit_code == 0
    again = run(f"{asked} kept.crossrec")
    assert again.stdout == run(f"{asked} log.csv --embedding svd --seed 2").stdout
    assert "Embedding" not in again.stderr
    assert "Weighing" not in again.stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inspect missing.csv", "missing.csv"),
        ("inspect empty.csv", "empty"),
        ("inspect words.csv", 'line 3: the rating "five"'),
        ("inspect log.csv --column user", "ROLE=NAME"),
        ("inspect log.csv --output out.txt", "must end in"),
        ("inspect log.csv --output log.csv", "one of the inputs"),
        ("recommend log.csv", "--target"),
        ("recommend log.csv --target Toys", '"Books", "Films", "Garden"'),
        ("recommend log.csv --target Films --method magic", "blend, popular"),
        ("recommend log.csv --target Films --top 0", "above zero"),
        ("recommend log.csv --target Films --max-per colour=1", '"colour"'),
        ("recommend dislikes.csv --target B", "no likes"),
        ("evaluate log.csv --target Films --cutoff soon", "no date"),
        ("evaluate log.csv --target Films --protocol later --column timestamp=", "needs times"),
        ("select log.csv --domain Films", "second domain"),
        ("audience log.csv --target Films --horizon 900", "half the log"),
        ("recomend log.csv", "none of the commands"),
        ("--like-from 3", "need a log"),
    ],
)
def test_a_mistake_is_one_line_that_names_the_cause(run, line, cause):
    result = run(line)
    assert result.exit_code != 0
    assert result.stdout == ""
    assert result.stderr.splitlines()[-1].startswith("Error: ")
    assert cause in result.stderr.splitlines()[-1]


def test_control_characters_in_a_name_never_reach_the_terminal(run, folder):
    (folder / "escapes.csv").write_text('user,item,domain\na,x,"\x1b[2Jtwo\nlines"\n')
    assert r"\x1b[2Jtwo\nlines" in run("inspect escapes.csv").stdout


def test_help_imports_nothing_heavy():
    script = "import sys, crossrec_core.cli.main; print(sorted({'numpy', 'pandas', 'streamlit'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.strip() == "[]"


def test_option_values_match_in_any_letter_case(run):
    line = "evaluate log.csv --target Films --method Popular --protocol Existing --embedding SVD"
    typed, lower = run(line), run(line.lower())
    assert (typed.exit_code, typed.stdout) == (0, lower.stdout)


def test_text_that_the_output_cannot_encode_is_escaped(tmp_path):
    (path := tmp_path / "a.csv").write_text("user,item,domain\na,b,本\n", encoding="utf-8")
    assert "\\u672c" in CliRunner(charset="cp1252").invoke(main, ["inspect", str(path)]).stdout


def test_a_note_on_a_terminal_is_not_written_onto_the_progress_bar(folder):
    screen, terminal = pytest.importorskip("pty").openpty()
    words = [sys.executable, "-c", "from crossrec_core.cli.main import main; main()", "inspect", folder / "log.csv"]
    with subprocess.Popen(words, stdout=terminal, stderr=terminal, env=os.environ | {"TERM": "xterm"}):
        os.close(terminal)
        shown = b""
        while b"Garden" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    before = shown.partition(b"Counted as a like")[0]
    assert b"Reading" in before
    assert b"Reading" not in before.rpartition(b"\x1b[2K")[2]  # the last code that erases a line
