"""Runs on every click: the frame, then the page."""

from pathlib import Path

import streamlit as st

from crossrec_core.work.errors import InputError
from pages._shared import navigation

HERE = Path(__file__).parent

page = navigation.route()
st.set_page_config(f"{page.title} · crossrec", str(HERE / "icon.svg"), layout="wide", initial_sidebar_state=260)
st.logo(str(HERE / "logo.svg"), icon_image=str(HERE / "icon.svg"))
navigation.header(page.title)

# These bring in pandas and SciPy, which the first paint does not wait for.
from pages._shared import sidebar, text  # noqa: E402

# The frame's messages come and go inside one container, so that the page below keeps its place and its state.
with st.container():
    sidebar.draw()
try:
    page.run()
except InputError as error:
    text.problem(error)
