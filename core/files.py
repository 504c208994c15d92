"""Writing a file so that it is there whole or not at all."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import StudyError
from .words import tr


@contextmanager
def drafting(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path for a draft of `path`, away from the user's folder."""
    try:
        with TemporaryDirectory(prefix="urban-fabric-") as folder:
            yield Path(folder) / Path(path).name
    except OSError as error:
        raise unwritable(path, error) from error


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path, and put what was written there in place of `path` on success."""
    with drafting(path) as draft:
        yield draft
        move_into_place(draft, Path(path))


def move_into_place(draft: Path, path: Path) -> None:
    """Bring the draft beside its target first, since a rename is atomic only within one disk."""
    beside = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, beside)
        beside.replace(path)
    finally:
        beside.unlink(missing_ok=True)


def unwritable(path: str | Path, details: object) -> StudyError:
    """Explain a failed write."""
    return StudyError(
        tr("“{file}” could not be written.", file=Path(path).name),
        tr("Close it in other programs, check that the disk has room, or choose another folder."),
        str(details),
    )
