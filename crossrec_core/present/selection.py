"""Which domains to combine, in sentences, and the paper's two tables."""

import pandas as pd

from crossrec_core.analysis.combination import Combination
from crossrec_core.analysis.comparison import LEVEL, MIN_USERS, Comparison
from crossrec_core.analysis.selection import Selection
from crossrec_core.present import gains
from crossrec_core.present.glossary import counted

MIN_RANKED = 5  # with fewer candidates, even a perfect order can be chance
TWO_GAINS = (
    "A source's gain is that of its taste alone. The combination's gain also counts who uses its domains and when, so "
    "it is often larger. It is measured on users who took no part in the choice."
)
ALL_PAIRS = (
    "Each source's gain per 100 liked items. Only what helps is coloured; brackets mean unclear. The intervals are "
    "widened over all the cells, so a cell can be unclear where that target's own page says that the source helps."
)
METHOD = (
    "Some users' likes in the target are hidden, and the same people get lists with and without each candidate. As a "
    "source, it is tried in the blend's first stage, which either way knows who uses which domain, when they were "
    "active, and any links between users; as a bridge, with the paper's cosine. Intervals are widened for "
    "the number of trials. The combination is chosen on three fifths of the users, a domain at a time while the next "
    "still helps, and measured on the rest. Where the log has times, it is also replayed on real first-time users."
)


def in_role(selection: Selection, role: str = "source") -> pd.DataFrame:
    return selection.table[selection.table.role == role]


def finding(selection: Selection) -> str:
    """The advice, with its back-test."""
    return " ".join(filter(None, (advice(selection), expectation(selection))))


def advice(selection: Selection) -> str:
    """Firm only where the combination helps held-out users and the taste of one of its domains helps too."""
    sources, combination, target = in_role(selection), selection.combination, selection.target
    if combination is None or combination.gain is None:
        return _without_combination(selection)
    names, gain = gains.listed(combination.added, 6), combination.gain
    before = f"with {gains.listed(selection.base)} alone" if selection.base else "without"
    found = f"with {'them' if combination.added[1:] else 'it'}, lists find {_more(gain, target)} than {before}"
    replayed = combination.back_test.verdict if combination.back_test else None
    if gain.verdict != "helps":
        lead = "is the best lead, but unproven" if gain.verdict == "unclear" else "looked best, but did not hold up"
        return f"Adding {names} {lead}: {found}, for users who took no part in the choice."
    if replayed == "hurts":
        loss = "lose to recent bestsellers" if combination.against_trending else "do worse"
        return f"Hold off on {names}: {found}, but {loss} in the back-test."
    if "helps" not in set(sources.verdict[sources.candidate.isin(combination.added)]):
        if combination.back_test and combination.back_test.gain <= 0:
            return f"Hold off on {names}: {found}, but neither taste alone nor the back-test shows a gain."
        return (
            f"Adding {names} may be worth a trial: {found}. But taste alone shows no clear gain there, so this "
            "may come from merely knowing who is active, and when."
        )
    if replayed == "unclear":
        return f"Try {names} in a pilot first: {found}, but the back-test does not confirm a gain."
    return f"Add {names}: {found}."


def expectation(selection: Selection) -> str:
    """The combination's back-test, or why it has none. Empty where there is no combination."""
    combination = selection.combination or Combination(())
    if (test := combination.back_test) is None:
        if combination.added and selection.protocol == "newcomers":
            why = combination.no_back_test or "The log has no times."
            reach = in_role(selection).set_index("candidate").reach[list(combination.added)].sum()
            few = f", and today this would reach at most {counted(reach, 'newcomer')}" if reach < MIN_USERS else ""
            return f"There is no back-test. {why} Real newcomers may gain less{few}."
        return ""
    rival = " than recent bestsellers, which need no other domain" if combination.against_trending else ""
    sure = test.verdict == "helps" and combination.gain and combination.gain.verdict == "helps"
    lead = "The gain to expect: in a" if sure else "In a"
    added = gains.listed(combination.added, 6)
    return f"{lead} back-test on {test.users:,} real first-time users, adding {added} found {_more(test)}{rival}."


def candidate_finding(selection: Selection, name: str) -> str:
    row = in_role(selection).set_index("candidate").loc[name]
    reach = f"It would reach {counted(row.reach, 'newcomer')} to {selection.target}"
    if pd.isna(row.gain):
        return f"{name} could not be tried. {row.remark} {reach}."
    sentence = f"Knowing people's taste in {name} finds {gains.more(row.gain, row.low, row.high, selection.target)}."
    if row.verdict == "unclear" and (row.low > 0 or row.high < 0):
        sentence += " That is too small a difference for a verdict."
    elif row.verdict == "unclear":
        sentence += f" That is unclear, not useless: a gain below {gains.points(row.detectable)} can be missed here."
    return f"{sentence} {reach}, and shares {counted(row.shared_users, 'user')} with it."


def remarks(selection: Selection) -> list[str]:
    return [*limits(selection), *([hypothesis(selection)] if selection.table.correlation.notna().any() else [])]


def limits(selection: Selection) -> list[str]:
    """What `unclear` could have detected, and who could not be tried."""
    sources, lines = in_role(selection), []
    untried = sources[sources.gain.isna()]
    if len(unclear := sources[(sources.verdict == "unclear") & sources.gain.notna()]):
        sizes = " to ".join(dict.fromkeys(map(gains.points, unclear.detectable.agg(["min", "max"]))))
        lines.append(
            f"Unclear does not mean useless. For {gains.listed(unclear.candidate)}, this log would detect a gain of "
            f"{sizes} per 100 liked items four times in five; a smaller one can go unseen."
        )
    if len(untried):
        lines.append(
            f"Not tried, with fewer than {MIN_USERS} users shared with {selection.target}: "
            f"{gains.listed(untried.candidate)}."
        )
    return lines


def hypothesis(selection: Selection) -> str:
    """Kendall's test of the paper's hypothesis, for sources and, where there is a base, for bridges."""
    parts = [
        _held(rows.dropna(subset=["gain", "correlation"]), role)
        for role in ("source", "bridge")
        if len(rows := in_role(selection, role))
    ]
    return " ".join(["The paper behind this method expects a more correlated domain to help more.", *parts])


def linking_finding(linking: pd.DataFrame, name: str) -> str:
    half, last = linking.iloc[-2], linking.iloc[-1]
    step = (
        f"going from {half.shared_users:,} to {last.shared_users:,} users shared with {name} found "
        f"{gains.more(last.step, last.step_low, last.step_high)} per 100 liked items."
    )
    if last.step_verdict == "helps":
        return f"The last doubling still paid, so linking more accounts may pay too: {step}"
    return f"There is no sign that linking more accounts would improve each list: {step}"


def recall_table(selection: Selection) -> pd.DataFrame:
    """The paper's first table: recall with each domain added, below that of the base alone."""
    rows = []
    for role, part in selection.table.groupby("role", sort=False):
        rows += [("(none)", role, level, None, None) for level in part.base.dropna().head(1)]
        rows += part[["candidate", "role", "recall", "recall_low", "recall_high"]].itertuples(index=False, name=None)
    table = pd.DataFrame(rows, columns=["added", "role", "recall", "low", "high"])
    return table.astype(dict.fromkeys(["recall", "low", "high"], float))


def correlation_table(selection: Selection) -> pd.DataFrame:
    """The paper's second table: each candidate's correlation with the target and with each base domain."""
    table = pd.DataFrame({"candidate": in_role(selection).candidate.tolist()})
    if selection.correlations is not None:
        for domain, rows in selection.correlations.set_index("candidate").groupby("domain", sort=False):
            table[f"{domain}, held out"] = table.candidate.map(rows.held_out)
            table[f"{domain}, in sample"] = table.candidate.map(rows.in_sample)
    return table


def _without_combination(selection: Selection) -> str:
    sources, target = in_role(selection), selection.target
    helping, done, total = sources[sources.verdict == "helps"], len(sources), len(selection.candidates)
    so_far = f"So far {done} of {total} domains have been tried. " if done < total else ""
    if sources.gain.isna().all():
        return so_far.strip() or f"No domain shares enough users with {target} to be tried: that takes {MIN_USERS}."
    if helping.empty:
        beyond = f" beyond {gains.listed(selection.base)}" if selection.base else ""
        taste = "None of them" if so_far else "No domain's taste"
        return f"{so_far}{taste} clearly improves recommendations in {target}{beyond}."
    best = helping.iloc[0]
    sentence = f"{so_far}Taste in {best.candidate} finds {gains.more(best.gain, best.low, best.high, target)}."
    if len(helping) > 1:
        sentence += f" Taste in {gains.listed(helping.candidate[1:])} helps too."
    if selection.combination:
        sentence += " This is a lead, not yet advice: no gain was clear among the users set aside to choose."
    return sentence


def _held(rows: pd.DataFrame, role: str) -> str:
    from scipy.stats import kendalltau

    among = f"Among {counted(len(rows), role)}"
    if min(rows.gain.nunique(), rows.correlation.nunique()) < 2:
        return f"{among} there is no order to test."
    if (rows.verdict == "unclear").all():
        return f"{among} none has a clear effect, so this log cannot bear that out."
    tau, chance = kendalltau(rows.correlation, rows.gain)
    pairs = len(rows) * (len(rows) - 1) // 2
    order = f"the more correlated one gained more in {round(pairs * (1 + tau) / 2)} of {counted(pairs, 'pair')}"
    if len(rows) < MIN_RANKED:
        return f"{among}, {order}. With so few, that shows little."
    if chance >= LEVEL:
        return f"{among} that did not clearly hold: {order}, which chance could give."
    return f"{among} {'that held' if tau > 0 else 'the opposite held'}: {order}."


def _more(found: Comparison, target: str | None = None) -> str:
    return gains.more(found.gain, found.low, found.high, target)
