"""Words on a page. Each function takes plain text and escapes it, so a title or a domain name stays text."""

from collections.abc import Iterable, Sequence

import streamlit as st

from crossrec_core.analysis.evaluation import Evaluation
from crossrec_core.present.command import command_line, without_options
from crossrec_core.present.escape import markdown
from crossrec_core.present.evaluation import contradicts, expectation
from crossrec_core.present.glossary import GLOSSARY
from crossrec_core.study.study import Study


def finding(sentence: str) -> None:
    """The sentence that opens a page."""
    st.markdown(f"#### {_plain(sentence)}", anchors=False)


def heading(words: str, term: str | None = None) -> None:
    """A section's heading, with the explanation of a glossary term beside it."""
    st.subheader(markdown(words), anchor=False, help=GLOSSARY[term] if term else None)


def say(words: str) -> None:
    st.markdown(_plain(words))


def caption(words: str) -> None:
    st.caption(_plain(words))


def notes(sentences: Iterable[str]) -> None:
    """What a reader must know to trust the figures above."""
    if lines := [f":material/info: {_plain(sentence)}" for sentence in sentences]:
        st.caption("  \n".join(lines))


def notice(words: str) -> None:
    st.info(_plain(words), icon=":material/info:")


def problem(error: Exception | str) -> None:
    st.warning(_plain(str(error)), icon=":material/warning:")


def back_test(test: Evaluation | str) -> None:
    """The gain to expect, as a warning where it is in doubt."""
    (problem if contradicts(test) else say)(expectation(test))


def toast(words: str) -> None:
    """For a viewer who has scrolled away from where the same thing is said."""
    st.toast(_plain(words))


def method(*terms: str, how: str = "") -> None:
    """An expander with the page's method and its terms from the glossary."""
    with st.expander("Method and terms", icon=":material/menu_book:"):
        if how:
            say(how)
        st.markdown("\n".join(f"- **{term}.** {GLOSSARY[term]}" for term in terms))


def command(study: Study, name: str, options: Sequence[str] = ()) -> None:
    """An expander with the command that gives the page's figures."""
    with st.expander("The same on the command line", icon=":material/terminal:"):
        if not study.log.origin.arguments:
            st.caption("First save the study on the Data page.")
        st.code(command_line(study, name, options), language="bash", wrap_lines=True)


def _plain(words: str) -> str:
    return markdown(without_options(words))
