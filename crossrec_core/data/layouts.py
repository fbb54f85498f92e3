"""Published data sets, each as a few settings for the one reader."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from crossrec_core.data.files import Source, name_of
from crossrec_core.data.table import File
from crossrec_core.work.errors import InputError


@dataclass(frozen=True)
class Layout:
    """Each source is the usual name of a file. The log and the catalogue must be there; the graphs may be."""

    name: str
    log: File
    catalogue: File
    graphs: Sequence[tuple[str, File]]
    columns: Mapping[str, str] = field(default_factory=dict)
    unread: tuple[str, ...] = ()


_BUSINESS = File("business.json", separator=",", fields=("business_id", "name", "categories", "city", "state"))

LAYOUTS = (
    Layout(
        "MovieLens",
        File("ratings.csv", "Films"),
        File("movies.csv"),
        [("--tags", File("tags.csv"))],
        unread=("links.csv", "genome-scores.csv", "genome-tags.csv"),
    ),
    Layout(
        "Last.fm",
        File("user_artists.dat", "Artists"),
        File("artists.dat", quoted=False),
        [
            ("--user-graph", File("user_friends.dat", "friends")),
            ("--tags", File("user_taggedartists.dat", "tags", tag_names=File("tags.dat", "", "latin-1", quoted=False))),
        ],
        {"count": "weight"},
        unread=("user_taggedartists-timestamps.dat",),
    ),
    Layout(
        "Yelp",
        File("review.json", "Businesses", fields=("user_id", "business_id", "stars", "date")),
        _BUSINESS,
        [
            (
                "--user-graph",
                File("user.json", "friends", separator=",", fields=("user_id", "friends"), closed=True),
            ),
            ("--item-tags", replace(_BUSINESS, label="categories", fields=("business_id", "categories"))),
        ],
        unread=("checkin.json", "tip.json"),
    ),
)


def recognise(sources: Sequence[Source], encoding: str | None = None) -> Layout | None:
    """The layout with these files as its sources, if they are one data set's folder or files and nothing else."""
    folders = [Path(source).expanduser() for source in sources if isinstance(source, str | Path)]
    folders = [folder for folder in folders if folder.is_dir()]
    if folders and len(sources) > 1:
        raise InputError(f"{folders[0]} is a folder. Name it alone, or name the files in it.")
    files = sorted(folders[0].glob("*")) if folders else sources
    given = {name_of(file).lower().removeprefix("yelp_academic_dataset_").removesuffix(".gz"): file for file in files}
    for layout in LAYOUTS:
        unused = {name for name in given if name not in layout.unread and not re.match(r"readme|.*\.pdf", name)}

        def found(file: File | None, unused: set[str] = unused) -> File | None:
            if file is None or (name := str(file.source)) not in given:
                return None
            unused.discard(name)
            settings: dict[str, Any] = {"encoding": file.encoding or encoding, "tag_names": found(file.tag_names)}
            return replace(file, source=given[name], label=file.title, **settings)

        log, catalogue = found(layout.log), found(layout.catalogue)
        graphs = [(option, graph) for option, file in layout.graphs if (graph := found(file))]
        if log and catalogue and (folders or not unused):
            return replace(layout, log=log, catalogue=catalogue, graphs=graphs)
    if folders:
        known = "; ".join(f"{layout.name}: {layout.log.source} and {layout.catalogue.source}" for layout in LAYOUTS)
        raise InputError(f"{folders[0]} is not the folder of a known data set ({known}). Name the files in it.")
    return None
