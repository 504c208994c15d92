"""What every reader of a user's file does first."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..common.errors import StudyError
from ..common.i18n import number, tr


@contextmanager
def reading(path: str | Path, most_megabytes: int) -> Iterator[Path]:
    """Check that a file is there and of a sane size, and put its name on whatever goes wrong."""
    file = Path(path)
    try:
        if not file.is_file():
            raise StudyError(tr("The file is not there."), tr("Choose it again."), str(file))
        if file.stat().st_size > most_megabytes * 1_000_000:
            raise StudyError(
                tr("The file is over the limit of {limit} MB.", limit=number(most_megabytes)),
                tr("Check that it is the right file."),
            )
        yield file
    except StudyError as error:
        cause = tr("“{file}”: {cause}", file=file.name, cause=error.cause)
        raise StudyError(cause, error.remedy, error.details) from error
    except OSError as error:
        raise StudyError(
            tr("“{file}” could not be read.", file=file.name),
            tr("Close it in other programs, or choose it again."),
            str(error),
        ) from error
