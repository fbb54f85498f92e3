"""Public data sets, downloaded from their publishers when the user asks."""

import tempfile
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from crossrec_core.data.files import DAMAGE, open_archive
from crossrec_core.work.errors import InputError
from crossrec_core.work.progress import report

WAIT_SECONDS = 10


@dataclass(frozen=True)
class PublicSet:
    name: str
    url: str  # of a zip
    terms: str
    checksum: str | None = None


PUBLIC: Mapping[str, PublicSet] = {
    "MovieLens": PublicSet(
        "MovieLens",
        "https://files.grouplens.org/datasets/movielens/ml-latest-small.zip",  # replaced at times, so no checksum
        "From GroupLens, University of Minnesota. For research; commercial use needs their permission. Imply no "
        "endorsement, pass it on only under the same terms, and cite Harper and Konstan 2015.",
    ),
    "Last.fm": PublicSet(
        "Last.fm",
        "https://files.grouplens.org/datasets/hetrec2011/hetrec2011-lastfm-2k.zip",
        "From Last.fm, through GroupLens. For non-commercial use. Credit Last.fm, and cite Cantador, Brusilovsky and "
        "Kuflik, HetRec 2011.",
        "sha256:6738f48195667ff03caaab4d32ca9a3133d8cc026b7c3cdaf6ce1010e913c59c",
    ),
}


def fetch(public_set: PublicSet, cache: Path | None = None) -> Path:
    """The set's folder, ready for `load`. It is downloaded once, and appears only when it is whole."""
    import pooch
    import requests

    name, url = public_set.name, public_set.url
    folder = Path(cache or pooch.os_cache("crossrec")) / Path(url).stem
    if folder.is_dir():
        return folder
    report(f"Downloading {name}")
    pooch.get_logger().setLevel("WARNING")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            downloader = pooch.HTTPDownloader(timeout=WAIT_SECONDS)
            packed = pooch.retrieve(url, public_set.checksum, "download.zip", scratch, downloader=downloader)
            with Path(packed).open("rb") as stream:
                open_archive(stream, name).extractall(unpacked := Path(scratch, "unpacked"))
            inside = list(unpacked.iterdir())
            if not folder.is_dir():  # another viewer may have been quicker
                (inside[0] if len(inside) == 1 and inside[0].is_dir() else unpacked).rename(folder)
    except requests.HTTPError as error:
        raise InputError(f"{name} could not be downloaded: {error}.") from None
    except requests.RequestException:
        raise InputError(
            f"{name} could not be downloaded: this machine seems to be offline. "
            f"Fetch {url} elsewhere, unpack it, and open its files."
        ) from None
    except InputError:
        raise
    except (ValueError, zipfile.BadZipFile):  # pooch raises ValueError for a wrong checksum
        raise InputError(f"The download of {name} is damaged or fails its checksum, and was discarded.") from None
    except DAMAGE as error:
        raise InputError(f"{name} could not be unpacked into {folder.parent}: {error}.") from None
    return folder
