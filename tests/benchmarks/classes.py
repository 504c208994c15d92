"""Classes: the share of built blocks that are right, on a town that the model never saw."""

from pathlib import Path

from measure import Row
from qgis.core import QgsApplication
from train_buildings import TOWNS

from support.accuracy import FAMILIES, accuracy, confusion

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
INPUTS = {"its fields": None, "shape and height": ("HAUTEUR",), "shape alone": ()}


def rows():
    application = QgsApplication([], False)
    application.initQgis()
    for town in TOWNS if DATA.is_dir() else ():
        for name, kept in INPUTS.items():
            if town == "Delft" and kept:  # It has few heights.
                continue
            counts = confusion(DATA, town, kept)
            families = zip(FAMILIES, counts.diagonal(), counts.sum(axis=1))
            detail = ", ".join(f"{family} {right}/{all}" for family, right, all in families)
            always = f"Always houses: {counts[0].sum() / counts.sum():.0%}"
            yield Row(f"{town}, from {name}", f"{accuracy(counts):.0%}: {detail}", always)
