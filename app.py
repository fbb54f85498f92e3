"""The Streamlit entry point. A plain script beside a folder named `pages` would break deep links."""

import streamlit as st
from starlette.middleware import Middleware

from pages._shared.cookie import WorkspaceCookie

app = st.App("pages/_shared/shell.py", middleware=[Middleware(WorkspaceCookie)])
