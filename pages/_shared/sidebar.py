"""The data set, the target and the domains to combine, which every page follows: `scope = sidebar.scope()`."""

from dataclasses import dataclass

import streamlit as st

from crossrec_core.data.demo import TARGET
from crossrec_core.data.log import Log
from crossrec_core.present.command import repeated
from crossrec_core.present.findings import lacking
from crossrec_core.present.glossary import GLOSSARY
from crossrec_core.present.theme import Look, looks
from crossrec_core.study.study import Study
from crossrec_core.work.errors import some
from pages._shared import navigation, studies, text, url, workspace


@dataclass(frozen=True)
class Scope:
    study: Study
    target: str
    picked: tuple[str, ...]  # the sources that the viewer named, sorted; none stands for all other domains

    @property
    def sources(self) -> tuple[str, ...]:
        return self.picked or tuple(name for name in self.study.log.domains if name != self.target)

    @property
    def domains(self) -> tuple[str, ...]:
        return tuple(sorted((self.target, *self.sources)))

    @property
    def looks(self) -> dict[str, Look]:
        return looks(self.study.log)

    @property
    def options(self) -> list[str]:
        """The target and sources as words for the command line."""
        return ["--target", self.target, *repeated("--source", self.picked)]


def scope() -> Scope:
    """What the sidebar holds. A page changes it with `url.put(target=…, source=[…])`."""
    return st.session_state["scope"]


def scope_for(page: str, question: str | None = None) -> Scope:
    """As `scope`, but where the log lacks what this page needs, the page ends here with what to bring.

    A page that answers no question of its own names the one whose needs it shares.
    """
    if lack := lacking(scope().study.log).get(question or page):
        text.notice(lack.sentence)
        navigation.link("data", "Bring it on the Data page")
        navigation.link(page, "See this page on the demo", data="demo", target=None, source=None)
        st.stop()
    return scope()


def draw() -> None:
    studies.finish_opening()
    available, asked = studies.available(), url.get("data")
    word = st.session_state["data set"] = asked if asked in available else next(iter(available))
    study = studies.with_settings(available[word] or studies.demo())
    names = {key: one.log.origin.name if one else "Demo" for key, one in available.items()}
    with st.sidebar:
        navigation.menu()
        st.session_state["data choice"] = word
        st.selectbox(
            "Data set", list(names), format_func=names.__getitem__, key="data choice",
            on_change=lambda: url.reset(data=st.session_state["data choice"]),
        )  # fmt: skip
        if study.log.origin.generated:
            st.badge("Generated data, not real people", icon=":material/science:", color="gray")
        domains = list(study.log.domains)
        target = url.choice(st.selectbox, "Target", domains, "target", _default(study.log), help=GLOSSARY["Target"])
        picked = url.several(
            "Domains to combine", [name for name in domains if name != target], "source", help=GLOSSARY["Source"],
            placeholder="All other domains" if len(domains) > 1 else "No other domain", disabled=len(domains) < 2,
        )  # fmt: skip
    st.session_state["scope"] = Scope(study, target, tuple(sorted(picked)))
    _explain_fallback(asked not in (None, word), study.log)


def _default(log: Log) -> str:
    if log.origin.generated and TARGET in log.domains:
        return TARGET
    return max(log.domains, key=lambda name: len(log[name].events))


def _explain_fallback(other_data: bool, log: Log) -> None:
    """Say so whenever the page shows something else than its viewer left or its link names."""
    own = workspace.current()
    named = [*st.query_params.get_all("target"), *st.query_params.get_all("source")]
    if own.evicted:
        text.notice(f'"{own.evicted}" was closed while you were away, to free memory. Open it again on the Data page.')
        own.evicted = None
    elif other_data:
        text.notice(
            "This link is to a data set that is not open in this browser: an upload stays with the browser that made "
            f'it, until the server restarts. This is "{log.origin.name}".'
        )
    elif unknown := [name for name in named if name not in log.domains]:
        text.notice(f"This link names {some(unknown)}, which this data set does not have.")
