"""Where bytes come from and go to: paths and uploads, compression, size limits and atomic writes."""

import bz2
import gzip
import io
import lzma
import os
import secrets
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, TypeAlias

import pandas as pd

from crossrec_core.work.errors import InputError, some

MB = 2**20
MOST_BYTES = 8192 * MB
MOST_EXPANSION = 200
ALWAYS_UNPACKED = 256 * MB
DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError)


@dataclass(frozen=True)
class Upload:
    """A file from the browser. Its name is never used as a path."""

    name: str
    content: bytes = field(repr=False)


Source: TypeAlias = str | Path | pd.DataFrame | Upload


def name_of(source: Source) -> str:
    if isinstance(source, pd.DataFrame):
        return "table"
    return source.name if isinstance(source, Upload) else Path(os.path.abspath(source)).name  # noqa: PTH100


def stem_and_format(name: str) -> tuple[str, str]:
    """`Books.CSV.gz` is `("Books", ".csv")`."""
    path = Path(Path(name).stem if Path(name).suffix.lower() in UNPACKERS else name)
    return path.stem, path.suffix.lower()


def check_unpacked(name: str, unpacked: int, packed: int = MOST_BYTES) -> None:
    most = min(MOST_BYTES, max(ALWAYS_UNPACKED, MOST_EXPANSION * packed))
    if unpacked > most:
        raise InputError(f"{name} unpacks to more than {most // MB:,} MB, the limit for a file of its size.")


def size_of(stream: IO[bytes]) -> int:
    size = stream.seek(0, os.SEEK_END)
    stream.seek(0)
    return size


def open_archive(stream: IO[bytes], name: str) -> zipfile.ZipFile:
    """`ZipFile` never reads past a member's stated size, so the stated sizes are safe to judge by."""
    packed, archive = size_of(stream), zipfile.ZipFile(stream)
    check_unpacked(name, sum(member.file_size for member in archive.infolist()), packed)
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise InputError(f"{name} is locked with a password. Unpack it first.")
    return archive


def _only_member(stream: IO[bytes], name: str) -> tuple[IO[bytes], str]:
    archive = open_archive(stream, name)
    members = [member for member in archive.namelist() if not member.endswith("/") and "__MACOSX" not in member]
    if len(members) != 1:
        raise InputError(f"{name} holds {len(members)} files ({some(members)}). Unpack it, and open those.")
    return archive.open(members[0]), members[0]


UNPACKERS: dict[str, Callable[[IO[bytes], str], tuple[Any, str]]] = {
    ".gz": lambda stream, name: (gzip.GzipFile(fileobj=stream), name),
    ".bz2": lambda stream, name: (bz2.BZ2File(stream), name),
    ".xz": lambda stream, name: (lzma.LZMAFile(stream), name),  # noqa: SIM115
    ".zip": _only_member,
}


@contextmanager
def opened(source: str | Path | Upload) -> Iterator[tuple[IO[bytes], str]]:
    """The unpacked bytes as a stream that can seek, and the extension that names their format."""
    name = name_of(source)
    try:
        stream = io.BytesIO(source.content) if isinstance(source, Upload) else Path(source).expanduser().open("rb")
    except OSError as error:
        raise InputError(f"{source} cannot be read: {error.strerror}.") from None
    with stream:
        if not stream.seekable():
            raise InputError(f"{name} is a pipe. Write its content to a file, and name that.")
        packed = size_of(stream)
        if not packed:
            raise InputError(f"{name} is empty.")
        if packed > MOST_BYTES:
            raise InputError(f"{name} is larger than the limit of {MOST_BYTES // MB:,} MB for one file.")
        unpacker = UNPACKERS.get(Path(name).suffix.lower())
        if not unpacker:
            yield stream, stem_and_format(name)[1]
            return
        with tempfile.SpooledTemporaryFile(64 * MB) as unpacked:
            try:
                inner, inner_name = unpacker(stream, name)
                while block := inner.read(4 * MB):
                    check_unpacked(name, unpacked.tell() + len(block), packed)
                    unpacked.write(block)
            except DAMAGE as error:
                raise InputError(f"{name} is cut short or damaged, and cannot be unpacked ({error}).") from None
            unpacked.seek(0)
            yield unpacked, stem_and_format(inner_name)[1]


@contextmanager
def replacing(path: str | Path) -> Iterator[IO[bytes]]:
    """A stream whose bytes take the place of `path` only once all of them are on disk."""
    final = Path(path).expanduser().resolve()
    draft = final.with_name(f".crossrec-{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as stream:
            if final.is_file():
                draft.chmod(final.stat().st_mode & 0o777)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(final)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from None
    finally:
        if draft.exists():
            draft.unlink()
