"""The study's GeoPackage. However a write ends, the file holds one whole study."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..common.errors import Cancelled, StudyError
from ..common.files import drafting, move_into_place, unwritable
from ..common.i18n import tr
from ..common.progress import SILENT, Progress
from ..study.study import Study
from .additions import write_episodes, write_reuse
from .checking import check_consistent
from .database import Database, clear_journal, connected, get, transaction
from .merging import holds, merged
from .outlines import write_outlines
from .overwriting import install
from .reading import read_study
from .report_settings import write_report_settings
from .schema import FORMAT, create_schema, upgrade
from .user_fields import keeping_user_fields
from .writing import number_outlines, write_clustering, write_ground, write_typology

__all__ = ["load_study", "read_earlier", "save_study", "update_study"]


def load_study(path: str | Path, progress: Progress = SILENT) -> Study:
    """Open a saved study."""
    with _opened(Path(path), tr("Choose a GeoPackage that this plugin wrote.")) as database:
        return _read(database, progress)


def read_earlier(path: Path, known: Study | None, progress: Progress) -> Study | None:
    """Give the study that a run would replace, unread if it is `known`. Refuse any other file."""
    if path.suffix.lower() != ".gpkg":
        raise StudyError(
            tr("“{file}” is not the name of a GeoPackage.", file=path.name),
            tr("Give the study a file name that ends in .gpkg."),
        )
    if _is_free(path):
        return None
    with _opened(path, tr("It is left as it is: choose another name for the study.")) as database:
        if known and holds(database, known):
            return known
        return _read(database, progress)


def save_study(study: Study, path: str | Path, progress: Progress = SILENT) -> None:
    """Write a whole study as a draft, and then put that in place."""
    path = Path(path)
    if not _is_free(path):
        with _opened(path, tr("It is left as it is: choose another name for the study.")):
            progress.check()
    with _writing(path), drafting(path) as draft:
        outlines, pieces = number_outlines(study)
        write_outlines(outlines, study.blocks.crs, draft, progress.part(0, 0.4))
        with connected(draft) as database:
            database.execute("PRAGMA synchronous = OFF")
            with transaction(database):
                create_schema(database, study.dates, list(study.blocks.surveys[0].measures))
                write_ground(database, study, pieces, progress.part(0.4, 0.7))
                write_clustering(database, study, progress.part(0.7, 0.8))
                write_typology(database, study, progress.part(0.8, 0.9))
                write_episodes(database, study, progress)
                write_reuse(database, study, progress)
                write_report_settings(database, study.report)
        if _is_free(path):
            move_into_place(draft.parent, [path])
        else:
            install(draft, path, progress.part(0.9, 1))


def update_study(study: Study, saved: Study, path: Path, progress: Progress = SILENT) -> Study:
    """Write what differs from `saved`, which the file held. Both come from one run.

    Give what was written: `study`, with any work that another program has saved meanwhile.
    """
    with _writing(path), connected(path) as database, transaction(database):
        study = merged(database, study, saved, path)
        upgrade(database)
        with keeping_user_fields(database):
            if study.clustering is not saved.clustering or study.classes is not saved.classes:
                write_clustering(database, study, progress.part(0, 0.6))
            write_typology(database, study, progress.part(0.6, 1))
            if study.report != saved.report:
                write_report_settings(database, study.report)
            if study.episode_set is not saved.episode_set:
                write_episodes(database, study, progress)
            if study.reuse is not saved.reuse or study.histories is not saved.histories:
                write_reuse(database, study, progress)
    return study


def _read(database: Database, progress: Progress) -> Study:
    study = read_study(database, progress)
    check_consistent(database, study)
    return study


def _is_free(path: Path) -> bool:
    return not path.exists() or (path.is_file() and not path.stat().st_size)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    """Tell a file that cannot be written from one whose tables are not as they were saved."""
    try:
        yield
    except (KeyError, sqlite3.IntegrityError, json.JSONDecodeError) as error:
        raise _damaged(path, error) from error
    except (OSError, sqlite3.Error) as error:
        explain = _damaged if str(error).startswith("no such") else unwritable
        raise explain(path, error) from error


@contextmanager
def _opened(path: Path, remedy: str) -> Iterator[Database]:
    """Open a study for reading, and explain whatever is wrong with it."""
    if not path.is_file():
        raise StudyError(tr("There is no file called “{file}”.", file=str(path)), remedy)
    try:
        clear_journal(path)
        with connected(path) as database, transaction(database, "DEFERRED"):
            if not database.execute("PRAGMA table_info(uf_study)").fetchall():
                raise StudyError(tr("“{file}” is not a study.", file=path.name), remedy)
            if get(database, "format") > FORMAT:
                raise StudyError(
                    tr("“{file}” was saved by a newer version of the plugin.", file=path.name),
                    tr("Update the plugin in Plugins ▸ Manage and Install Plugins."),
                )
            yield database
    except (StudyError, Cancelled, MemoryError):
        raise
    except Exception as error:  # A value that was edited by hand can fail in any way.
        raise _damaged(path, error) from error


def _damaged(path: Path, error: object) -> StudyError:
    return StudyError(
        tr("“{file}” is damaged, in use by another program, or not a study.", file=path.name),
        tr("Close other programs, restore a copy, or run the study again under another name."),
        str(error),
    )
