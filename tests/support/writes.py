"""Every way in which the plugin writes a file, each over an earlier version of that file."""

import re
import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from zipfile import BadZipFile, ZipFile

from qgis.core import QgsProcessingException, QgsProcessingFeedback, QgsVectorLayer

from support.layers import box, layer_of
from support.outputs import every_output, inputs_in, run_into
from support.studies import inputs_of, strips, study_of
from urban_fabric.core.common.errors import Cancelled, StudyError
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.formats.tables import write_tables
from urban_fabric.core.pipeline import make_study, recluster
from urban_fabric.core.results.exports import write_pieces
from urban_fabric.core.results.tables import study_tables
from urban_fabric.core.sample import sample_town, write_town
from urban_fabric.core.store import save_study, update_study
from urban_fabric.core.study.corrections import correct
from urban_fabric.ui.report.figures import FigureOptions, export_figure

STUDY = "mon étude.gpkg"

_IDS_AND_TIMES = re.compile(rb"[0-9a-f]{8}_[0-9a-f_]{27}|\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?")
_UNSTABLE = {"layer_styles", "sqlite_sequence"}


@dataclass(frozen=True)
class Write:
    prepare: Callable
    """Given the user's folder, fills it with the earlier files."""
    run: Callable
    trials: int = 4
    is_held: bool = False
    """Whether QGIS has the file open meanwhile."""


class _Relay(QgsProcessingFeedback):
    """Lets a trial's listener cancel or kill an algorithm."""

    def __init__(self, listener):
        super().__init__()
        self.isCanceled = listener.is_cancelled


def make_writes(scratch):
    layers = strips(*("C9>C3", "C1>C1", "C9>C9", "C9>C5") * 20)
    earlier, study = study_of(strips("C9>C3", "C1>C1", "C2>C2")), study_of(layers, clusters=2)
    corrected = recluster(study, study.settings.tree, correct(study, (), [(0, 3)], "C8"), SILENT)
    inputs, town = inputs_of(layers), sample_town(blocks=40)

    def saved(which):
        return lambda folder: save_study(which, folder / STUDY)

    def export(name, write, trials=3):
        return Write(
            lambda folder: write(earlier, folder / name, SILENT) and None,
            lambda folder, progress: write(study, folder / name, progress),
            trials,
        )

    def tables(which, path, progress):
        return write_tables(study_tables(which), path, progress)

    def figure(**options):
        options = FigureOptions(dpi=40, **options)
        return lambda which, path, progress: export_figure(which, STUDY, path, options, progress)

    def run(folder, progress):
        make_study(*inputs, folder / STUDY, progress)

    def update(folder, progress):
        update_study(corrected, study, folder / STUDY, progress)

    def update_on_the_map(folder, progress):
        layer = QgsVectorLayer(f"{folder / STUDY}|layername=blocks_2000")
        assert list(layer.getFeatures())
        update(folder, progress)

    def sample(folder, progress):
        progress.check()
        write_town(town, folder / "town.gpkg")

    given = inputs_in(scratch)

    def through_processing(output):
        name = f"result.{output.suffix}"

        def prepare(folder):
            if output.suffix != "gpkg":
                (folder / name).write_text("an earlier result")
            elif output.algorithm.identifier == "classify":
                run_into(output, folder / name, lambda _: given("classify") | {"INPUT": one_row()})

        def run(folder, progress):
            try:
                run_into(output, folder / name, given, _Relay(progress.listener))
            except QgsProcessingException as error:
                raise (
                    Cancelled() if str(error) == "Cancelled." else StudyError("", str(error))
                ) from None

        return Write(prepare, run, 2)

    def one_row():
        return layer_of("x", "Polygon", [(box(0, 0, 1, 1), 1)], ["x:double"])

    return {
        **{str(output): through_processing(output) for output in every_output()},
        "first run": Write(lambda folder: None, run),
        "re-run": Write(saved(earlier), run),
        "update": Write(saved(study), update, 6),
        "update on the map": Write(saved(study), update_on_the_map, is_held=True),
        "csv": export("tables.csv", tables),
        "pieces": export("pieces.gpkg", write_pieces, 4),
        "sample": Write(lambda folder: None, sample, 3),
        "png": export("map.png", figure(frames=True), 2),
        "svg": export("map.svg", figure(), 3),
    }


def content_of(folder):
    """Read each file, leaving out what differs between two writes of the same thing."""
    readers = {".gpkg": _rows, ".xlsx": _members, ".pdf": _outline, ".svg": _outline}
    return {
        file.name: readers.get(file.suffix, type(file).read_bytes)(file)
        for file in sorted(folder.iterdir())
        if file.exists()
    }


def _rows(file):
    try:
        with closing(sqlite3.connect(file)) as database:
            tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            rows = {
                name: database.execute(f'SELECT * FROM "{name}"').fetchall()
                for (name,) in tables.fetchall()
            }
    except sqlite3.Error as error:
        return str(error)
    return {
        name: len(own) if name in _UNSTABLE else _IDS_AND_TIMES.sub(b"", repr(own).encode())
        for name, own in rows.items()
    }


def _members(file):
    try:
        with ZipFile(file) as archive:
            return [archive.read(name) for name in archive.namelist()]
    except BadZipFile as error:
        return str(error)


def _outline(file):
    content = file.read_bytes()
    return content.count(b"<path"), content.count(b"/Type /Page"), content.rstrip()[-5:]
