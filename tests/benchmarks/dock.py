"""The dock in the real QGIS: how long each step takes, and the GUI thread's longest stall."""

import json
import tempfile
from pathlib import Path

from measure import Row, duration, within
from qgis.core import QgsApplication

from desktop import play_scene
from support.projects import malta_layers, olemps_layers
from support.studies import made_up_study, study_of
from urban_fabric.core.sample import sample_town, town_layers, write_town
from urban_fabric.core.store import save_study

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared" / "data"
STALL = 0.2
STEPS = {
    "run": "run",
    "drag": "drag the cut through 24 places",
    "release": "end the drag and save",
    "hover": "light every block",
    "correction": "correct a block",
    "building": "correct a building",
    "dissimilarity": "change the dissimilarity",
    "pages": "open each tab",
    "rerun": "run again, unchanged",
    "reopen": "reopen",
}


def play(scene, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        play_scene(Path(folder), f"scenes.timing.{scene}", *arguments)
        return json.loads(Path(folder, "figures.json").read_text())


def stalling(work, figure):
    seconds, stall = figure
    ours = f"{duration(seconds)}; longest stall {duration(stall)}"
    return Row(work, ours, goal=f"stall {duration(STALL)}", met=stall <= STALL)


def day_of(name, layers, steps=STEPS):
    figures = play("whole_day", [(layer.source(), layer.name()) for layer in layers])
    for step in steps:
        yield stalling(f"{name}: {STEPS[step]}", figures[step])


def restyling(name, path):
    figures = play("restyle", str(path))
    yield within(f"{name}: cut to restyled date on screen, worst of 24", figures["shown"][1], 0.05)
    yield within(f"{name}: cut to six restyled dates, median of 24", figures["every"][0], 0.05)
    yield stalling(f"{name}: end the drag and save", figures["release"])


def rows():
    application = QgsApplication([], False)
    application.initQgis()
    figures = play("first_use")
    yield within("Added to QGIS's start-up", figures["start"][0], 0.05)
    yield within("Open the dock and load the sample", figures["sample"][0])
    yield within("First run of the sample after installing", figures["run"][0], 5)
    if DATA.is_dir():
        yield from day_of("Olemps", olemps_layers(DATA), ("run", "correction"))
        yield from day_of("Malta", malta_layers(DATA), ("run", "correction"))
    with tempfile.TemporaryDirectory() as folder:
        town, study = Path(folder, "town.gpkg"), Path(folder, "study.gpkg")
        save_study(made_up_study(25_000), study)
        yield from restyling("25,000 blocks, each its own leaf", study)
        write_town(sample_town(blocks=25_000), town)
        yield from day_of("Metropolis", [layer for layer, _ in town_layers(town)])
        save_study(study_of(town_layers(town)), study)
        yield from restyling("Metropolis", study)
