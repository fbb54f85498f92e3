import pytest

from crossrec_core import Study
from crossrec_core.present.command import command_line, without_options
from tests.analysis.test_correlation import BOOKS


def test_only_a_study_read_from_files_is_named_by_them(tmp_path):
    BOOKS.assign(domain="table").to_csv(file := tmp_path / "my log.csv", index=False)
    assert command_line(Study.load(file, domains="table"), "report") == "crossrec report 'my log.csv' --domain table"
    assert command_line(Study.load(BOOKS, seed=2), "report") == "crossrec report study.crossrec --seed 2"
    assert (
        command_line(Study.load(file, item_tags=BOOKS[["item", "domain"]].set_axis(["item", "tag"], axis=1)), "report")
        == "crossrec report study.crossrec"
    )


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Try another horizon (--horizon) or target.", "Try another horizon or target."),
        ("Keep some (--domain), or take a column (--column domain=NAME).", "Keep some, or take a column."),
        ("--like-from must be a rating.", "The like rule must be a rating."),
        ("Films finds 2.1 more (1.2 to 3.0) -- or so.", "Films finds 2.1 more (1.2 to 3.0) -- or so."),
    ],
)
def test_a_message_on_a_page_names_no_option(message, shown):
    assert without_options(message) == shown
