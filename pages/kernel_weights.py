"""Do friends, tags or other networks add anything?"""

import streamlit as st

from crossrec_core.models.kernel_fit import MOST_RANK, RANK
from crossrec_core.present import kernels as present
from crossrec_core.present.glossary import GLOSSARY
from pages._shared import jobs, navigation, sidebar, text, url, widgets

DETAILS = {
    "patterns": "Inside a graph",
    "methods": "Against simpler models",
    "table": "With and without",
    "ids": "Unmatched ids",
}
TESTS = {"usual": "Users or items with no history"} | {
    name: whom.removeprefix("for ").removeprefix("in ").capitalize() for name, whom in present.WHOM.items()
}

scope = sidebar.scope_for("kernel_weights")
study, target = scope.study, scope.target

body = st.container()
with st.expander("Settings", icon=":material/tune:"), st.container(horizontal=True):
    test = url.choice(st.selectbox, "Test on", list(TESTS), "test", format_func=TESTS.get)
    rank = url.number("Rank", "rank", 1, MOST_RANK, RANK, help="How many tastes the model tells apart.")
protocol = None if test == "usual" else test
text.method("Graph", "Weight", "Pattern", "RMSE", "Interval", how=present.METHOD)
text.command(study, "kernels", ["--target", target, "--rank", str(rank), *(["--protocol", test] if protocol else [])])

with body:
    kernels = jobs.run("Weighing the graphs", study.kernel_weights, target, rank=rank, protocol=protocol)
    graphs = present.graphs(kernels)
    text.finding(present.finding(kernels))
    left, right = st.columns([3, 2], gap="large")
    with left:
        text.heading("What each graph adds")
        widgets.chart(present.gains_chart(kernels), "gains")
        text.caption(present.how_tested(kernels))
    with right:
        text.heading("How far the model leans on each", "Weight")
        widgets.chart(present.weights_chart(kernels), "weights")
        text.caption("Each side adds up to 100%. Trust the gain before the weight.")
    text.notes(kernels.notes)

    text.heading("A closer look")
    detail = url.choice(
        st.segmented_control, "Details", list(DETAILS), "detail", format_func=DETAILS.get, label_visibility="collapsed"
    )
    if detail == "patterns":
        left, right = st.columns(2, gap="large")
        names = {f"{row.side}:{row.graph}": row for row in graphs.sort_values("weight", ascending=False).itertuples()}
        pickers = left.container(horizontal=True)
        name = url.choice(pickers.selectbox, "Graph", list(names), "graph", format_func=lambda key: names[key].label)
        graph, vectors = names[name], kernels.eigenvectors
        vectors = vectors[(vectors.side == graph.side) & (vectors.graph == graph.graph)].reset_index(drop=True)
        if vectors.empty:
            text.notice("This graph has too few links to show a pattern.")
        else:
            number = url.choice(
                pickers.selectbox, "Pattern", range(1, len(vectors) + 1), "pattern", int(vectors.weight.argmax()) + 1,
                help=GLOSSARY["Pattern"], width=120,
            )  # fmt: skip
            with left:
                figure = present.eigenvector_chart(vectors, number)
                widgets.chart(figure, f"patterns:{name}", on_click=lambda bar: url.put(pattern=bar[0]))
            with right:
                ends = jobs.attempt(
                    "Reading the pattern", study.eigenvector, graph.side, graph.graph, number - 1, target
                )
                if ends is not None:
                    liked = ": what the users there like unusually often" if graph.side == "user" else ""
                    text.say(f"At the ends of pattern {number}{liked}.")
                    widgets.prose_table(present.ends_table(ends))
    elif detail == "methods":
        methods = jobs.attempt("Comparing the methods", study.kernel_methods, target, rank=rank, protocol=protocol)
        if methods is not None:
            text.say(present.methods_finding(methods))
            widgets.chart(present.methods_chart(methods), "methods")
            labels = {"method": "Model", "label": "In plain words", "value": present.measure(methods.measure[0])}
            labels |= {"gain": "Gain over plain", "gain_low": "From", "gain_high": "To", "verdict": "Verdict"}
            formats = dict.fromkeys(methods.select_dtypes("floating"), "%.4f")
            widgets.table(methods.assign(label=methods.method.map(present.METHODS)), "kernel methods", labels, formats)
    elif detail == "table":
        figures = {"base": "Without", "with": "With", "gain": "Gain", "low": "From", "high": "To"}
        labels = {"side": "Side", "graph": "Graph", "weight": "Weight", "test": "Measure", **figures}
        labels |= {"verdict": "Verdict", "users": "Tested on"}
        formats = dict.fromkeys(figures, "%.4f") | {"weight": "percent", "users": "localized"}
        exact = present.tested(kernels)
        worded = exact.assign(graph=exact.graph.mask(exact.protocol == "", present.NO_GRAPH))
        widgets.table(worded, "kernels", labels, formats, exact)
    else:
        text.say("An id that is not in the log has no events of its own, but its links still shape the graph.")
        widgets.table(present.counts(study.log), "graphs")

    with st.container(border=True):
        text.heading("A different model: what the recommendations draw on")
        shares = jobs.attempt("Fitting the blend", study.shares, target, scope.sources)
        if shares is not None and shares.empty:
            text.say(f"Too few users of {target} are known from elsewhere to learn this.")
        elif shares is not None:
            text.say(f"Lists for newcomers to {target} come from the blend, which learns these shares for itself.")
            widgets.chart(present.shares_chart(shares), "shares")
            text.caption(present.shares_note(shares))
    navigation.link("recommendations", "See what a person would be shown")
