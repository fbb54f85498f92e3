"""What the open data set holds, and how to open another."""

import io

import streamlit as st

from crossrec_core.analysis import overview
from crossrec_core.models.task import EMBEDDINGS
from crossrec_core.present import overview as present
from crossrec_core.present.glossary import GLOSSARY
from pages._shared import navigation, sidebar, studies, text, upload, url, widgets

scope = sidebar.scope()
study, log = scope.study, scope.study.log


def saved() -> bytes:
    study.save(file := io.BytesIO())
    return file.getvalue()


text.finding(present.finding(log))
opened = studies.times_opened()
with st.expander("Open your own data, a saved study or a public set", key=f"open:{opened}", icon=":material/upload:"):
    own, public = st.tabs(["Your files", "Public sets"])
    with own:
        upload.log_form()
    with public:
        upload.public_form()

sizes = study.inspect().sort_values("users", ascending=False, kind="stable", ignore_index=True)
if len(sizes) > 1:
    shared = present.shared_chart(overview.shared_users(log).loc[sizes.domain, sizes.domain.tolist()])
    left, right = st.columns([2, 3], gap="medium")
    with left:
        text.heading("Users", "Domain")
        widgets.chart(present.users_chart(sizes, scope.looks, shared.layout.height), "users")
    with right:
        text.heading("Shared users", "Shared users")
        widgets.chart(shared, "shared")
text.caption(" ".join(present.facts(log)))
text.notes(log.origin.notes)
navigation.link("findings", "See the findings")

text.heading("Domains")
widgets.table(sizes, "domains")

if log.graphs:
    text.heading("Graphs", "Graph")
    labels = {"graph": "Graph", "side": "Of", "kind": "Kind", "linked": "Users or items in it", "found": "Found"}
    widgets.table(overview.graph_sizes(log), "graphs", labels)

if len(left_out := log.origin.left_out):
    text.heading("Rows left out")
    text.say(present.reasons(left_out))
    widgets.table(left_out, "left-out")

text.heading("This study")
with st.container(horizontal=True, vertical_alignment="center"):
    widgets.download("Save the study", saved, "study.crossrec", type="primary")
    text.caption("One file with the log, its graphs, the settings and the results so far. It opens with no refit.")
with st.expander("Add graphs and tags", key=f"graphs:{opened}", icon=":material/hub:"):
    upload.graph_form(study)
with st.expander("Settings", icon=":material/tune:"):
    left, right = st.columns(2)
    left.number_input("Seed", 0, 2**31 - 1, help=GLOSSARY["Seed"], **url.bound("seed", study.settings.seed))
    right.selectbox(
        "Embedding", [studies.DEFAULT_EMBEDDING, *EMBEDDINGS],
        help=f"{GLOSSARY['Embedding']} By default, correlations and the map use word2vec, and the blend svd.",
        **url.bound("embedding", study.settings.embedding or studies.DEFAULT_EMBEDDING),
    )  # fmt: skip
text.method("Domain", "Events", "Likes", "Shared users", "Graph")
text.command(study, "inspect")
