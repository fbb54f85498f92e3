"""The `.crossrec` file: a zip with a manifest, the log with its graphs, the settings, and a cache of results."""

import importlib
import json
import pkgutil
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd

from crossrec_core.data.domain import Domain, Rule, digest_of
from crossrec_core.data.files import DAMAGE, Upload, name_of, open_archive, opened, replacing
from crossrec_core.data.graph import Graph
from crossrec_core.data.log import Log, Origin
from crossrec_core.study import codec
from crossrec_core.work.errors import InputError

FORMAT, VERSION = "crossrec study", 1
CORE = Path(__file__).parent.parent
COMPUTING = ("data", "models", "analysis")
STALE = "Another release of crossrec saved this study, so its results are computed again as they are needed."
NONSENSE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError, MemoryError)


@cache
def code_digest() -> str:
    """Results hold only for the code that computed them."""
    paths = sorted(path for package in COMPUTING for path in (CORE / package).rglob("*.py"))
    return digest_of(*(path.read_text(encoding="utf-8") for path in paths))


def save(where: str | Path | IO[bytes], log: Log, settings: Mapping[str, Any], results: Mapping[str, Any]) -> None:
    """A path is replaced only once the whole study is written."""
    with (
        replacing(where) if isinstance(where, str | Path) else nullcontext(where) as stream,
        ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr("manifest.json", json.dumps({"format": FORMAT, "version": VERSION, "code": code_digest()}))
        codec.write(archive, "log", _plain(_noted(log, tuple(note for note in log.origin.notes if note != STALE))))
        codec.write(archive, "settings", dict(settings))
        codec.write(archive, "results", dict(results))


def open_saved(source: str | Path | Upload) -> tuple[Log, dict[str, Any], dict[str, Any]]:
    """The log, the settings and the results; no results if other code computed them."""
    name = name_of(source)
    with opened(source) as (stream, _):
        try:
            archive = open_archive(stream, name)
            manifest = json.loads(archive.read("manifest.json"))
            _require(manifest["format"] == FORMAT and manifest["version"] >= 1)
            if manifest["version"] > VERSION:
                raise InputError(
                    f"{name} was saved by a newer crossrec (format {manifest['version']}; this one reads up to "
                    f"{VERSION}). Upgrade crossrec to open it."
                )
            log, settings = _log(codec.read(archive, "log")), dict(codec.read(archive, "settings"))
            if manifest["code"] == code_digest():
                return log, settings, _results(archive)
            return _noted(log, (*log.origin.notes, STALE)), settings, {}
        except InputError:
            raise
        except (*DAMAGE, *NONSENSE) as error:
            raise InputError(f"{name} is damaged, or not a saved study. Save it again from its log.") from error


def _results(archive: ZipFile) -> dict[str, Any]:
    for package in COMPUTING[1:]:  # a class becomes storable when its module is imported
        for module in pkgutil.iter_modules([str(CORE / package)], f"crossrec_core.{package}."):
            importlib.import_module(module.name)
    return dict(codec.read(archive, "results"))


def _fields(value: object, *names: str) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names}


def _noted(log: Log, notes: tuple[str, ...]) -> Log:
    return replace(log, origin=replace(log.origin, notes=notes))


def _plain(log: Log) -> dict[str, Any]:
    """The log as the format has it. These keys stay, whatever becomes of the classes."""
    return {
        **_fields(log, "users", "loose_items"),
        "origin": _fields(log.origin, "name", "generated", "arguments", "notes", "left_out"),
        "domains": [
            _fields(domain, "name", "items", "events") | _fields(domain.rule, "kind", "like_from")
            for domain in log.domains.values()
        ],
        "graphs": [_fields(graph, "name", "side", "rows", "tags", "counts") for graph in log.graphs],
    }


def _log(plain: dict[str, Any]) -> Log:
    users, loose = _ids(plain["users"]), _ids(plain["loose_items"])
    domains = {domain["name"]: _domain(domain, len(users)) for domain in plain["domains"]}
    _require(bool(domains) and list(domains) == sorted(domains))
    sizes = {"user": len(users), "item": len(loose) + sum(len(domain.items) for domain in domains.values())}
    return Log(
        users, domains, tuple(_graph(graph, sizes) for graph in plain["graphs"]), loose, Origin(**plain["origin"])
    )


def _domain(plain: dict[str, Any], n_users: int) -> Domain:
    items, events = plain["items"], plain["events"]
    _require("title" in items and len(_ids(items.index)) > 0 and plain["kind"] in ("rating", "count", "event"))
    _require(list(events.dtypes.items()) == [("user", "int32"), ("item", "int32"), ("value", float), ("time", float)])
    _within(events["user"], n_users)
    _within(events["item"], len(items))
    _require((events["user"].astype(np.int64) * len(items) + events["item"]).is_monotonic_increasing)
    return Domain(plain["name"], items, events, Rule(plain["kind"], plain["like_from"]), n_users)


def _graph(plain: dict[str, Any], sizes: dict[str, int]) -> Graph:
    rows, tags, n_nodes = plain["rows"], plain["tags"], sizes[plain["side"]]
    _within(rows["node"], n_nodes)
    _within(rows["other"], n_nodes if tags is None else len(tags))
    _require(np.isfinite(rows["strength"]).all() and (rows["strength"] > 0).all())
    for side in sizes if "time" in rows else ():
        _within(rows[side], sizes[side], lowest=-1)
    return Graph(plain["name"], plain["side"], n_nodes, rows, tags, dict(plain["counts"]))


def _ids(ids: pd.Index) -> pd.Index:
    _require(ids.dtype == "str" and ids.is_monotonic_increasing and ids.is_unique)
    return ids


def _within(positions: pd.Series, size: int, lowest: int = 0) -> None:
    _require(positions.dtype.kind == "i" and positions.between(lowest, size - 1).all())


def _require(holds: object) -> None:
    if not holds:
        raise ValueError("the content does not fit the format")
