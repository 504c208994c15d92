"""Projects that hold the real data as QGIS names it, and a way to wait for the set-up panel."""

import time

from qgis.core import QgsProject, QgsVectorLayer
from qgis.PyQt.QtTest import QTest

MALTA = {
    "clc2012_mt": ("clc06_MT", "clc12_MT", "cha12_MT"),
    "CLC2024_MT": ("clc18_mt", "clc24_mt", "cha1824_mt", "sol1824_mt"),
}


def olemps_layers(data, edition="v3"):
    files = sorted((data / "olemps" / edition).glob("*.shp"))
    return [QgsVectorLayer(str(file), file.stem) for file in files]


def malta_layers(data):
    return [
        QgsVectorLayer(f"/vsizip/{data}/malta/{file}.gdb.zip|layername={name}", f"{file} — {name}")
        for file, names in MALTA.items()
        for name in names
    ]


def lausanne_layers(data):
    *files, last = sorted((data / "lausanne").glob("*.g*[ng]"))
    layers = [QgsVectorLayer(str(file), file.stem) for file in files]
    return [*layers, QgsVectorLayer(str(last), f"{last.stem} — roads_2025_parties 1 et 3")]


def project_of(layers):
    project = QgsProject()
    project.addMapLayers(layers)
    return project


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        QTest.qWait(5)
