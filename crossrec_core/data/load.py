"""The one reader, for the pages, the commands and Python."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from crossrec_core.data.attach import attach
from crossrec_core.data.catalogue import Catalogue, read_catalogue
from crossrec_core.data.cells import find
from crossrec_core.data.domain import meant
from crossrec_core.data.events import assemble
from crossrec_core.data.files import Source, Upload, name_of
from crossrec_core.data.findings import Findings
from crossrec_core.data.formats import read_table
from crossrec_core.data.id_lists import read_ids
from crossrec_core.data.layouts import recognise
from crossrec_core.data.links import KINDS, read_links
from crossrec_core.data.log import Log, Origin
from crossrec_core.data.parts import Part, distinct_ids, placed, read_part, spelled_alike
from crossrec_core.data.peek import Preview, preview
from crossrec_core.data.roles import ROLES, assign, named
from crossrec_core.data.table import File, Table
from crossrec_core.data.times import DateOrder
from crossrec_core.work.errors import InputError, some

__all__ = ["ROLES", "Named", "Preview", "Source", "Upload", "add_graphs", "load", "preview", "read_ids", "recognise"]

Named: TypeAlias = Source | Sequence[Source] | Mapping[str, Source]  # a graph is named by its file's stem, or the key
Graphs = Sequence[tuple[str, File]]  # each with its command-line option


def load(
    *logs: Source,
    columns: Mapping[str, str] | None = None,
    items: Source | None = None,
    domains: Sequence[str] = (),
    like_from: float | None = None,
    encoding: str | None = None,
    date_order: DateOrder | None = None,
    user_graphs: Named = (),
    item_graphs: Named = (),
    user_tags: Named = (),
    item_tags: Named = (),
    tags: Named = (),
) -> Log:
    """A log from files, DataFrames or a known data set's folder. `columns` maps a role to a column, or to ""."""
    columns = {role.strip().lower(): name for role, name in (columns or {}).items()}
    domains = [domains] if isinstance(domains, str) else list(domains)
    _check_options(logs, columns, like_from, date_order)
    graphs = _graph_files(encoding, user_graphs, item_graphs, user_tags, item_tags, tags)
    options = [("--column", f"{role}={name}") for role, name in columns.items()] + [("--domain", d) for d in domains]
    single = {"--items": None if items is None else name_of(items), "--like-from": like_from}
    single |= {"--encoding": encoding, "--date-order": date_order}
    options += [(option, str(value)) for option, value in single.items() if value is not None]
    arguments = (*map(name_of, logs), *(word for option in options for word in option), *_words(graphs))
    arguments = arguments if _are_files([*logs, items], graphs) else ()

    files, listing = _files(logs, encoding), None if items is None else File(items, encoding=encoding)
    name = ", ".join(file.title for file in files)
    if layout := recognise(logs, encoding):
        name, files, listing = layout.name, [layout.log], listing or layout.catalogue
        columns, graphs = {**layout.columns, **columns}, [*layout.graphs, *graphs]

    found = Findings()
    parts, catalogue = _read_logs(files, listing, columns, domains, like_from, date_order, found)
    if not any(len(part.rows) for part in parts):
        reasons = found.added_to(Origin()).left_out.reason.value_counts()
        raise InputError(f"No row of {name} is left: {', '.join(f'{why} ({n:,})' for why, n in reasons.items())}.")
    log = Log(*assemble(parts, catalogue, found), origin=found.added_to(Origin(name, arguments=arguments)))
    if empty := [domain for domain in domains if meant(domain, log.domains) not in log.domains]:
        raise InputError(f"No event is left in {some(empty)}. Leave it out of the chosen domains (--domain).")
    return _with_graphs(log, graphs, columns, date_order, catalogue)


def add_graphs(
    log: Log,
    *,
    user_graphs: Named = (),
    item_graphs: Named = (),
    user_tags: Named = (),
    item_tags: Named = (),
    tags: Named = (),
    encoding: str | None = None,
    date_order: DateOrder | None = None,
) -> Log:
    """An open log with more graphs."""
    graphs = _graph_files(encoding, user_graphs, item_graphs, user_tags, item_tags, tags)
    if words := [*_words(graphs), *(("--encoding", encoding) if encoding else ())]:
        arguments = (*log.origin.arguments, *words) if log.origin.arguments and _are_files([], graphs) else ()
        log = replace(log, origin=replace(log.origin, arguments=arguments))
    return _with_graphs(log, graphs, {}, date_order, None)


def _check_options(
    logs: Sequence[Source], columns: Mapping[str, str], like_from: float | None, order: str | None
) -> None:
    if not logs:
        raise InputError("Name at least one log file.")
    if strange := [type(log).__name__ for log in logs if not isinstance(log, Source)]:
        raise InputError(f"A log is a path or a DataFrame, not a {strange[0]}.")
    paths = Counter(Path(log).expanduser().resolve() for log in logs if isinstance(log, str | Path))
    if twice := [path.name for path, count in paths.items() if count > 1]:
        raise InputError(f"{twice[0]} is named twice, so its events would count twice. Name it once.")
    if unknown := [role for role in columns if role not in ROLES]:
        raise InputError(f"There is no column role {some(unknown)}. The roles are {', '.join(ROLES)}.")
    if like_from is not None and not math.isfinite(like_from):
        raise InputError(f"--like-from must be a rating, not {like_from}.")
    if order not in (None, "dmy", "mdy"):
        raise InputError(f'--date-order is dmy or mdy, not "{order}".')


def _files(given: Named, encoding: str | None, unnamed: str = "log") -> list[File]:
    if isinstance(given, Mapping):
        return [File(source, str(name), encoding) for name, source in given.items()]
    sources = [given] if isinstance(given, Source) else list(given)
    labels = [unnamed] if len(sources) == 1 else [f"{unnamed} {place + 1}" for place in range(len(sources))]
    pairs = zip(sources, labels, strict=True)
    return [File(source, label if isinstance(source, pd.DataFrame) else "", encoding) for source, label in pairs]


def _graph_files(encoding: str | None, *given: Named) -> Graphs:
    kinds = zip(KINDS, given, strict=True)
    return [(option, file) for option, sources in kinds for file in _files(sources, encoding, option[2:])]


def _are_files(sources: Sequence[object], graphs: Graphs) -> bool:
    """No command can read a DataFrame again."""
    return not any(isinstance(source, pd.DataFrame) for source in (*sources, *(file.source for _, file in graphs)))


def _words(graphs: Graphs) -> list[str]:
    return [word for option, file in graphs for word in (option, name_of(file.source))]


def _catalogue_roles(tables: Sequence[Table], listed: Table | None, columns: Mapping[str, str]) -> set[str]:
    """The roles whose chosen column is in no log file. It must then be in the catalogue."""
    absent = {role for role, name in columns.items() if name and not any(named(t.header, name) for t in tables)}
    for role in sorted(absent):
        others = [listed] if listed and role in ("item", "domain", "title") else []
        if not any(named(table.header, columns[role]) for table in others):
            offer = "; ".join(f"{table.name} has {some(table.header, 20)}" for table in (*tables, *others))
            raise InputError(f'There is no column "{columns[role]}" for the {role}: {offer}.')
    return absent


def _read_logs(
    files: Sequence[File],
    listing: File | None,
    columns: Mapping[str, str],
    domains: Sequence[str],
    like_from: float | None,
    order: DateOrder | None,
    found: Findings,
) -> tuple[list[Part], Catalogue | None]:
    tables, listed = [read_table(file) for file in files], read_table(listing) if listing else None
    absent = _catalogue_roles(tables, listed, columns)
    of_logs = {**columns, **dict.fromkeys(absent, "")}
    parts = []
    while tables:  # a table's text is freed as soon as it is read
        table = tables.pop(0)
        found.notes += table.notes
        roles = assign(table.name, table.header, ROLES, of_logs, required=("user", "item"))
        parts.append(read_part(table, roles, like_from, order, found))
        del table
    parts = spelled_alike(parts, found.notes)
    own = [set(part.rows.domain.unique()) for part in parts]
    catalogue = None
    if listing and listed:
        told = set() if {""} in own else set().union(*own)
        ids = distinct_ids(parts, "item")
        catalogue = read_catalogue(listed, listing.separator, columns, "item" in absent, ids, told, domains)
        found.notes += catalogue.notes
        if (find(ids, catalogue.entries.id) < 0).all():
            raise InputError(
                f"{catalogue.name} shares no item with {parts[0].name}. It has {some(catalogue.entries.id[:3])}, "
                f"and the log has {some(ids[:3])}."
            )
    known, stems = set().union(*own) - {""}, {}
    for title in sorted(file.title for file, names in zip(files, own, strict=True) if "" in names):
        stems[title] = meant(title, known)
        known |= catalogue.domains if catalogue and catalogue.domain_column else {stems[title]}
    chosen = [meant(domain, known) for domain in domains]
    if unknown := [domain for domain in chosen if domain not in known]:
        raise InputError(f"There is no domain {some(unknown)}. The log has {some(sorted(known), 40)}.")
    pairs = zip(parts, files, strict=True)
    return [placed(part, stems.get(file.title, ""), catalogue, chosen, found) for part, file in pairs], catalogue


def _with_graphs(
    log: Log, graphs: Graphs, columns: Mapping[str, str], order: DateOrder | None, catalogue: Catalogue | None
) -> Log:
    if not graphs:
        return log
    found = Findings()
    links = [read_links(file, option, log, columns, order, found) for option, file in graphs]
    return replace(attach(log, links, catalogue), origin=found.added_to(log.origin))
