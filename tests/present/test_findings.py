import re
from dataclasses import replace

import pandas as pd
import pytest

from crossrec_core.analysis.correlation import COLUMNS, Correlation
from crossrec_core.data.load import load
from crossrec_core.present import atlas, correlation, overview, theme
from crossrec_core.present.escape import chart_text, markdown
from crossrec_core.study.atlas import Map

SURE = Correlation("Books", "Films", 900, 0.5, 0.30, 0.2, 0.26, 0.34)
LUCKY = Correlation("Films", "Games", 40, 1.0, 0.35, 1.0, 0.15, 0.55)
NOISE = Correlation("Films", "Garden", 90, 0.9, 0.04, 0.9, -0.1, 0.18)
FEW = Correlation("Films", "Toys", 12, 1.0, 0.7, 1.0, 0.3, 1.0)


def table(*pairs):
    return pd.DataFrame([[getattr(pair, name) for name in COLUMNS] for pair in pairs], columns=COLUMNS)


def test_the_finding_leads_with_the_surest_pair_not_the_luckiest():
    assert correlation.finding(table(LUCKY, SURE, NOISE, FEW), "Films") == (
        "Likes in Films are most clearly linked to likes in Books: a correlation of 0.30 (0.26 to 0.34). "
        "The data shows no clear link to Toys or Garden."
    )


@pytest.mark.parametrize(("pair", "words"), [(NOISE, "no clear relation"), (FEW, "too few users")])
def test_the_finding_claims_nothing_without_evidence(pair, words):
    assert words in correlation.finding(table(pair), "Films")


def test_the_heatmap_colours_only_pairs_that_hold_up():
    _, coloured, cells = correlation.heatmap(table(SURE, NOISE, FEW), "Films").data
    assert pd.DataFrame(coloured.z).stack().dropna().tolist() == [0.30, 0.30]
    assert set(cells.text) == {"0.30", "(0.04)", "?"}


def test_the_overview_warns_when_nobody_is_in_two_domains():
    log = load(pd.DataFrame({"user": ["a", "b"], "item": "1", "domain": ["Books", "Films"]}))
    assert "nobody is in two" in overview.finding(log)


def test_28_domains_each_look_different_and_none_like_a_verdict():
    looks = theme.looks(load(pd.DataFrame({"user": "a", "item": "1", "domain": [f"d{n}" for n in range(28)]})))
    assert len(set(looks.values())) == 28
    assert not {look.colour for look in looks.values()} & {look.colour for look in theme.VERDICTS.values()}


def test_markdown_leaves_no_live_punctuation_address_or_shortcode():
    escaped = markdown("# ![a](http://x.test/a.png)\n\n**b** www.x.test a@x.test :smile: $1$ <b>")
    assert re.fullmatch(r"(\\.|[\w \u2060])*", escaped)
    assert not re.search(r"://|www\.|@x|:smile|\n", escaped.replace("\\", ""))


def test_chart_text_is_cut_before_it_is_escaped():
    assert chart_text("<b>&&&&&&", 6) == "&lt;b&gt;&amp;&amp;…"


def test_a_far_outlier_is_left_outside_the_maps_frame_and_the_caption_says_so():
    places = [*range(999), 10**6]
    points = pd.DataFrame({"kind": "item", "domain": "A", "id": "i", "title": "t", "likes": 1, "x": places, "y": 0})
    drawn, item = Map(points, "axes", (1, 2), 1000, 0), pd.Series({"domain": "A", "item": "other"})
    figure = atlas.map_chart(
        drawn, {"A": theme.Look("red", "circle")}, item, pd.DataFrame([item]).assign(related=False)
    )
    assert 998 < figure.layout.xaxis.range[1] < 2000
    assert "1 far outlier" in atlas.coverage(drawn)
    assert "outlier" not in atlas.coverage(replace(drawn, points=points[:-1]))
