"""Serves the dashboard from this process, on a study that is already loaded."""

import os
import socket
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from crossrec_core.work.errors import InputError

if TYPE_CHECKING:
    from crossrec_core.study.study import Study

PORTS = range(8501, 8601)
LOOPBACK = ("127.0.0.1", "localhost")

_served: "Study | None" = None


def served() -> "Study | None":
    """The study that the dashboard was launched on, which all viewers share."""
    return _served


def launch(study: "Study | None", *, host: str = "127.0.0.1", port: int | None = None, browser: bool = True) -> None:
    """Serve until interrupted: the demo if there is no study, and on the first free port if none is named."""
    global _served
    _served, port = study, free_port(host, port)
    options = {"server.address": host, "server.port": port, "logger.hideWelcomeMessage": True}
    if host not in LOOPBACK and "STREAMLIT_SERVER_ALLOWED_HOSTS" not in os.environ:
        options["server.allowedHosts"] = "*"
    threading.Thread(target=_announce, args=(host, port, browser), daemon=True).start()

    from streamlit.web.cli import main

    flags = [f"--{name}={value}" for name, value in options.items()]
    with suppress(click.Abort):  # Ctrl+C is the ordinary way out
        main(["run", str(_folder() / "app.py"), *flags], "streamlit", standalone_mode=False)


def free_port(host: str, port: int | None) -> int:
    for candidate in PORTS if port is None else [port]:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            with socket.create_server((host, candidate), family=family) as probe:
                return probe.getsockname()[1]
        except (OSError, OverflowError) as error:
            cause = str(getattr(error, "strerror", error)).partition(" (")[0]
    where = f"any port from {PORTS[0]} to {PORTS[-1]}" if port is None else f"port {port}"
    raise InputError(f"The dashboard cannot listen on {host}, {where}: {cause}. Name another --host or --port.")


def _folder() -> Path:
    """A wheel carries the dashboard inside the package; a checkout has it beside the package."""
    package = Path(__file__).resolve().parents[1]
    return package / "_dashboard" if (package / "_dashboard").is_dir() else package.parent


def _announce(host: str, port: int, browser: bool) -> None:
    """Print the address, and open it, once the server answers."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    while True:
        try:
            socket.create_connection((host, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.05)
    address = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    print(f"The dashboard is at {address} (Ctrl+C stops it).", flush=True)
    if browser:
        webbrowser.open(address)
