"""Writing files so that they are there whole or not at all, however the writing ends."""

from __future__ import annotations

import os
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from tempfile import gettempdir
from uuid import uuid4

from qgis.PyQt.QtCore import QLockFile

from .errors import StudyError
from .i18n import tr

_PREFIX = "urban-fabric-draft-"
_TARGETS = ".targets"
"""In a folder of drafts, the files that they are being copied to."""
_SQLITE_COMPANIONS = ("-journal", "-wal", "-shm")
_batch: ContextVar[ExitStack | None] = ContextVar("batch", default=None)


@contextmanager
def writing(path: str | Path) -> Iterator[None]:
    """Explain a write to `path` that the system or SQLite refuses."""
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise unwritable(path, error) from error


@contextmanager
def drafting(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path for a draft of `path`, away from the user's folder."""
    with writing(path):
        _clear_abandoned()
        folder = Path(gettempdir(), _PREFIX + uuid4().hex)
        with _claiming(folder) as claimed:
            if not claimed:
                raise unwritable(path, folder.parent)
            folder.mkdir(0o700)
            yield folder / Path(path).name


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path, and put what was written there in place of `path` on success."""
    with replacing_all([Path(path)]) as (draft,):
        yield draft


@contextmanager
def replacing_all(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """Do as `replacing` for files of one folder, so that a full disk mixes no old with new."""
    with ExitStack() as own:
        yield own.enter_context(_drafts_of(paths))
        if (batch := _batch.get()) is not None:
            batch.push(own.pop_all())


@contextmanager
def together() -> Iterator[None]:
    """Put off each replacement until all are drafted, so that a cancel or a refusal makes none."""
    with ExitStack() as batch:
        token = _batch.set(batch)
        try:
            yield
        finally:
            _batch.reset(token)


@contextmanager
def _drafts_of(paths: Sequence[Path]) -> Iterator[list[Path]]:
    with drafting(paths[0]) as first:
        for path in paths:
            refuse_study(path)
        yield [first.with_name(path.name) for path in paths]
        move_into_place(first.parent, paths)


def move_into_place(drafts: Path, paths: Sequence[Path]) -> None:
    """Replace each path with its namesake in the folder `drafts`.

    A copy comes beside its target first: a rename is atomic only within one disk, and a file that
    is moved keeps the temporary folder's permissions, which shut colleagues out.
    """
    (drafts / _TARGETS).write_bytes(b"\0".join(os.fsencode(path.absolute()) for path in paths))
    paths[0].parent.mkdir(parents=True, exist_ok=True)
    for path in paths:
        with (drafts / path.name).open("rb") as draft, _partial(path).open("wb") as copy:
            shutil.copyfileobj(draft, copy)
            copy.flush()
            os.fsync(copy.fileno())
    for path in paths:
        # SQLite would apply to the new file what a crash left of the earlier one.
        for ending in _SQLITE_COMPANIONS:
            path.with_name(path.name + ending).unlink(missing_ok=True)
        with writing(path):
            _partial(path).replace(path)


def refuse_study(path: Path) -> None:
    """Refuse to write over a study, which only the store may change."""
    if not path.is_file():
        return
    with writing(path), closing(sqlite3.connect(path)) as database:
        try:
            is_study = database.execute("PRAGMA table_info(uf_study)").fetchall()
        except sqlite3.OperationalError:  # It is locked, and may well be one.
            raise
        except sqlite3.DatabaseError:
            return
    if is_study:
        raise StudyError(
            tr("“{file}” holds a study, which would be lost.", file=path.name),
            tr("It is left as it is: choose another name."),
        )


def unwritable(path: str | Path, details: object) -> StudyError:
    """Explain a failed write."""
    return StudyError(
        tr("“{file}” could not be written.", file=Path(path).name),
        tr("Close it in other programs, check that the disk has room, or choose another folder."),
        str(details),
    )


def _partial(path: Path) -> Path:
    return path.with_name(f".{path.name}.partial")


@contextmanager
def _claiming(folder: Path) -> Iterator[bool]:
    """Tell whether no living process uses a folder of drafts. If so, clear it up at the end."""
    lock = QLockFile(f"{folder}.lock")
    if not lock.tryLock(0):
        yield False
        return
    try:
        yield True
    finally:
        with suppress(OSError, ValueError):
            for target in (folder / _TARGETS).read_bytes().split(b"\0"):
                _partial(Path(os.fsdecode(target))).unlink(missing_ok=True)
        # What Windows will not delete yet is left for the next write.
        shutil.rmtree(folder, ignore_errors=True)
        lock.unlock()


def _clear_abandoned() -> None:
    """Remove what the processes that were killed while writing have left."""
    for found in Path(gettempdir()).glob(_PREFIX + "[0-9a-f]" * 32 + "*"):
        with _claiming(found.with_suffix("")):
            continue
