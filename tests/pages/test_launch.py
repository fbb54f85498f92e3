import socket
import tomllib
from pathlib import Path

import pytest

from crossrec_core import InputError
from crossrec_core.cli import launch
from crossrec_core.data.files import MB, MOST_BYTES

CONFIG = tomllib.loads((Path(__file__).parents[2] / ".streamlit" / "config.toml").read_text())


def test_a_busy_port_is_skipped_unless_it_was_named(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = taken.getsockname()[1]
        monkeypatch.setattr(launch, "PORTS", [busy, 0])
        assert launch.free_port("127.0.0.1", None) not in (busy, 0)
        with pytest.raises(InputError, match=f"port {busy}"):
            launch.free_port("127.0.0.1", busy)


def test_plain_streamlit_run_is_private_and_takes_what_the_reader_takes():
    assert CONFIG["server"]["address"] == "127.0.0.1"
    assert CONFIG["browser"]["gatherUsageStats"] is False
    assert CONFIG["server"]["maxUploadSize"] * MB == MOST_BYTES
