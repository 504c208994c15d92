"""The menu entries that save a study's tables, its pieces and its graph."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from qgis.PyQt.QtWidgets import QMenu, QWidget

from ....core.common.i18n import tr
from ....core.common.progress import Progress
from ....core.formats.tables import write_tables
from ....core.results.exports import write_graph, write_pieces, write_wide
from ....core.results.tables import study_tables, table_names
from ....core.study.study import Study
from ...open_study import OpenStudy
from ...task import Jobs
from ..asking import ask_file

Writer = Callable[[Study, Path, Progress], object]
Done = Callable[[Path], None]


def add_table_actions(
    menu: QMenu, opened: OpenStudy, jobs: Jobs, done: Done = lambda _: None
) -> None:
    """Add entries that ask for a file and write it through `jobs`, then give its path to `done`."""

    def add(to: QMenu, text: str, name: str, suffix: str, write: Writer) -> None:
        export = partial(export_file, menu.parentWidget(), opened, jobs, name, suffix, write, done)
        to.addAction(text).triggered.connect(lambda: export())

    add(menu, tr("All tables as a workbook (XLSX)…"), tr("Tables"), "xlsx", tables_writer(opened))
    single = menu.addMenu(tr("One table as CSV"))
    for name in table_names(opened.study):
        add(single, f"{tr(name)}…", tr(name), "csv", tables_writer(opened, name))
    others = menu.addMenu(tr("For other programs"))
    add(
        others,
        tr("Pieces of ground with their history (GeoPackage)…"),
        tr("Pieces"),
        "gpkg",
        write_pieces,
    )
    add(others, tr("Graph of the blocks (GraphML)…"), tr("Graph"), "graphml", write_graph)
    if opened.study.classes.known:
        add(others, tr("Sequences for TraMineR (CSV)…"), "TraMineR", "csv", write_wide)


def tables_writer(opened: OpenStudy, *names: str) -> Writer:
    """Write the tables named, or else all, by the zones that are chosen by then."""
    return lambda study, path, progress: write_tables(
        study_tables(study, opened.zones, names), path, progress
    )


def export_file(
    parent: QWidget | None,
    opened: OpenStudy,
    jobs: Jobs,
    name: str,
    suffix: str,
    write: Writer,
    done: Done = lambda _: None,
) -> None:
    """Ask for a file, proposing one beside the study, and write it in the background."""
    if path := ask_file(parent, opened.path, name, [suffix]):
        study = opened.study
        title = tr("Writing “{file}”", file=path.name)
        jobs.start(title, lambda progress: write(study, path, progress), lambda _: done(path))
