import html
import json
import re

import pandas as pd
import pytest

from crossrec_core import InputError, Study
from crossrec_core.present import findings
from crossrec_core.present.report import report
from tests.analysis.test_correlation import likes, study_of
from tests.pages.test_awkward_logs import LOGS

MARKUP = "<img src=x onerror='alert(1)'></script>{{ 7*7 }}"


def marked_up():
    """Two domains with one taste. The source's name and all titles are markup, and one user's id is padded."""
    groups = [user % 6 for user in range(240)]
    events = pd.concat([likes(MARKUP, range(240), groups, 1), likes("Films", range(200), groups[:200], 2)])
    users = ("secret-" + events.user).replace("secret-u7", " secret-u7")
    return Study.load(events.assign(user=users, title=MARKUP + events["item"]), embedding="svd")


@pytest.fixture(scope="module")
def study():
    return marked_up()


@pytest.fixture(scope="module")
def page(study):
    """The report without its scripts."""
    return report(study, "Films", (MARKUP,)).partition("<noscript>")[0]


def test_the_report_holds_example_lists_but_no_user_id(study, page):
    assert any("secret" in note for note in study.log.origin.notes)
    assert "also like this" in page
    assert "secret" not in page


def test_names_and_titles_stay_text_in_the_page_and_its_figures(page):
    assert MARKUP in html.unescape(page)
    assert "<img" not in page
    figures = [
        json.dumps(json.loads(found, object_hook=lambda part: part | {"customdata": "never drawn"}))
        for found in re.findall(r"data-figure='([^']*)'", page)
    ]
    assert any("&lt;img" in figure for figure in figures)
    assert not any("<img" in figure for figure in figures)


def test_the_report_says_what_the_findings_page_says(study, page):
    for finding in findings.gather(study, "Films", (MARKUP,)).values():
        assert finding.sentence in html.unescape(page)
        assert finding.outlook in html.unescape(page)


def test_the_report_words_a_message_without_options_and_keeps_them_in_its_command(study, monkeypatch):
    def refuse(*request):
        raise InputError("Try another horizon (--horizon).")

    monkeypatch.setitem(findings._ANSWERS, "evaluation", refuse)
    written = report(study, "Films", (MARKUP,))
    assert "Not answered. Try another horizon.<" in written
    assert "crossrec report study.crossrec --target Films" in written


def test_a_question_that_the_log_cannot_answer_says_why(study):
    found = findings.gather(study, "Films", (MARKUP,))
    assert [page for page, finding in found.items() if not finding.answered] == ["audience", "kernel_weights"]
    assert "needs times" in found["audience"].sentence
    assert "no times" in found["evaluation"].outlook


@pytest.mark.parametrize("log", LOGS)
def test_an_awkward_log_still_gets_a_report(log):
    study = study_of(*LOGS[log])
    target, *sources = study.log.domains
    assert "Not answered" in report(study, target, tuple(sources))


def test_one_domain_opens_with_its_evaluation():
    study = Study.load(likes("Films", range(60), [user % 3 for user in range(60)]))
    assert findings.lead(findings.gather(study, "Films", ())) == "evaluation"


def test_gathering_leaves_nothing_for_the_pages_to_fit(study):
    findings.gather(study, "Films", (MARKUP,))
    before = set(study.store.results)
    study.selection("Films"), study.evaluation("Films", top=10), study.correlations()
    assert set(study.store.results) == before
