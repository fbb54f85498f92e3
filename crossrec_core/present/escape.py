"""Keeps users' text from being read as markup: ids, titles, and the names of domains and files."""

import html
import re

# Addresses, :shortcodes: and arrows are found after backslashes are resolved, so an invisible joiner breaks them up.
_FOUND_LATER = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=@)|(?<=[<-])(?=-)|(?<=-)(?=>)|(?<=[<>~])(?==)", re.I)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def markdown(text: object) -> str:
    """For Streamlit's Markdown, which labels, alerts and captions all render. The text becomes one line."""
    return _PUNCTUATION.sub(r"\\\g<0>", _FOUND_LATER.sub("\u2060", " ".join(str(text).split())))


def chart_text(text: object, most: int = 80) -> str:
    """For Plotly's labels and hover texts, which are HTML. Longer text is cut."""
    line = " ".join(str(text).split())
    line = line if len(line) <= most else line[: most - 1].rstrip() + "…"
    return html.escape(line, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")
