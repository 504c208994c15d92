"""Run the main job on the sample town with no screen, and write what a planner would hand on."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from qgis.core import QgsApplication, QgsCoordinateTransformContext

from urban_fabric.core.common.i18n import hectares
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.inputs.choices import BlockSettings
from urban_fabric.core.inputs.snapshot import take_snapshot
from urban_fabric.core.pipeline import make_study
from urban_fabric.core.sample import sample_town, town_layers, write_town
from urban_fabric.core.study.settings import Settings
from urban_fabric.ui.report.document import export_report
from urban_fabric.ui.report.figures import FigureOptions, Subject, export_figure


def run_demo(folder: Path) -> None:
    town, path = folder / "town.gpkg", folder / "sample town.gpkg"
    write_town(sample_town(), town)
    layers, context = town_layers(town), QgsCoordinateTransformContext()
    snapshots = [take_snapshot(layer, choice, context) for layer, choice in layers]
    settings = Settings(BlockSettings(tuple(choice for _, choice in layers)))
    study = make_study(snapshots, settings, path, SILENT)
    export_figure(study, folder / "map.png", FigureOptions(dpi=150))
    export_figure(study, folder / "dendrogram.png", FigureOptions(Subject.TREE, dpi=150))
    export_report(study, folder / "report.pdf")
    for cluster in study.clusters:
        print(f"{cluster.code:12}{hectares(cluster.hectares):>8}  {cluster.name}")
    print("\nWritten:", *sorted(folder.iterdir()), sep="\n  ")


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QgsApplication([], True)
    application.initQgis()
    run_demo(Path(sys.argv[1]))
    application.exitQgis()
