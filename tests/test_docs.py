"""The manual's examples, run on generated files."""

import re
import shlex
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from crossrec_core.cli.main import main
from crossrec_core.data import demo

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
DEPARTMENTS = {"Films": "NUTRITION", "Books": "PRODUCE", "Games": "GROCERY"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    lines = (
        shlex.split(line, comments=True)
        for block in blocks(page, "sh")
        for line in block.replace("\\\n", "").splitlines()
    )
    return [words[words.index("crossrec") + 1 :] for words in lines if "crossrec" in words[:2] and words[0] != "cd"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The files that the examples name: a part of the demo, also in the shape of the grocery data."""
    monkeypatch.chdir(tmp_path)
    tables = demo.demo_tables()
    ratings = tables["ratings"].query("user < 'u0900' and domain in @DEPARTMENTS")
    ratings.to_csv("log.csv", index=False)
    for name in ("items", "friends"):
        tables[name].to_csv(f"{name}.csv", index=False)
    bought = ratings[["user", "item", "timestamp"]].set_axis(
        ["household_id", "product_id", "transaction_timestamp"], axis=1
    )
    bought.assign(quantity=1).to_parquet("transactions.parquet")
    products = tables["items"].assign(department=tables["items"].domain.map(DEPARTMENTS)).dropna()
    products = products.rename(columns={"item": "product_id", "genre": "product_type"})
    products[["product_id", "department", "product_type"]].to_parquet("products.parquet")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_the_python_examples_run(page, folder, capsys):
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands_run_or_parse_where_they_need_a_server_or_other_files(page, folder):
    for words in commands(page):
        name, rest = (words[0], words[1:]) if words and words[0] in main.commands else ("dashboard", words)
        given = main.commands[name].make_context(name, list(rest)).params
        if name != "dashboard" and not given["scheduler"] and all(path.exists() for path in given["log"]):
            result = CliRunner().invoke(main, words, catch_exceptions=False)
            assert result.exit_code == 0, (words, result.stderr)


def test_every_option_is_in_the_manual():
    manual = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    options = {
        one.opts[0] for command in main.commands.values() for one in command.params if isinstance(one, click.Option)
    }
    assert not [option for option in options if not re.search(rf"{option}\b(?!-)", manual)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        there = page.parent / path if path else page
        assert there.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", there.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w-]", "", one.lower().replace(" ", "-")) for one in headings], (path, anchor)
