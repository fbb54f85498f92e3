"""The findings as one HTML file that loads nothing from outside and holds no user id."""

import json
from importlib.metadata import version
from typing import Any

import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from crossrec_core.analysis.overview import graph_sizes
from crossrec_core.present import findings, overview, theme
from crossrec_core.present.command import command_line, repeated, without_options
from crossrec_core.present.glossary import GLOSSARY, QUESTIONS
from crossrec_core.study.study import Study

WIDTH = 680  # pixels: the same on a screen and on A4 or Letter paper
TERMS = (
    "Target", "Newcomer", "Likes", "Recall", "Gain", "Interval", "Verdict", "Detectable", "Back-test", "Reach",
    "Correlation", "Blend", "Method", "Reweighted", "NDCG", "Coverage", "Novelty",
)  # fmt: skip
LIMITS = (
    "Every figure comes from past behaviour. It tells how well a list foresees what people liked, not how much more "
    "they would buy if shown it. Only a live test with a control group tells that.",
    "Tests on hidden likes use people who did come to the target, and see what they did later elsewhere. Where there "
    "is a back-test, it is the better guide.",
    "An interval covers the luck of which users were tested. It does not cover a change in the catalogue, the season "
    "or the audience.",
    "The log shows only what people were offered and chose, which favours items that were popular already.",
)


def report(study: Study, target: str, sources: tuple[str, ...]) -> str:
    log, found = study.log, findings.gather(study, target, sources)
    chosen = sources if len(sources) < len(log.domains) - 1 else ()
    options = ["--target", target, *repeated("--source", chosen), "--output", "report.html"]
    # A note that quotes a file may quote a user's id.
    notes = [note for note in log.origin.notes if '"' not in note]
    if quoting := len(log.origin.notes) - len(notes):
        notes.append(f"Notes that quote the files are left out here ({quoting}). The Data page shows them.")
    pages = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined, finalize=_worded
    )
    return pages.get_template("report.html").render(
        log=log,
        target=target,
        sources=sources,
        questions=QUESTIONS,
        found=found,
        lead=findings.lead(found),
        drawn=_drawn,
        data=overview.finding(log),
        facts=[*overview.facts(log)[:-1], f"Rows left out: {len(log.origin.left_out):,}.", *notes],
        sizes=study.inspect().drop(columns="like_rule").rename(columns=str.capitalize).astype(object).fillna(""),
        graphs=graph_sizes(log).rename(columns=str.capitalize),
        limits=LIMITS,
        terms={term: GLOSSARY[term] for term in TERMS},
        settings=study.settings,
        command=command_line(study, "report", options),
        from_files=bool(log.origin.arguments),
        version=version("crossrec"),
        plotly=get_plotlyjs(),
    )


def _worded(value: object) -> object:
    """What the template has marked as escaped or safe is no plain `str`, and stays as it is."""
    return without_options(value) if type(value) is str else value


def _drawn(figure: go.Figure) -> dict[str, Any]:
    figure.update_layout(width=WIDTH, font={"family": "system-ui, sans-serif", "color": theme.INK})
    return json.loads(figure.to_json())
