"""Runs the blocks stage on layers made in the tests, or on the real ones."""

import numpy as np
from qgis.core import QgsCoordinateTransformContext, QgsVectorLayer

from support.layers import X0, Y0, box, layer_of
from urban_fabric.core.blocks.build import build_blocks
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.geometry.qgs_geometry import from_wkb
from urban_fabric.core.inputs.choices import BlockSettings, LayerChoice, Role
from urban_fabric.core.inputs.snapshot import take_snapshot


def use(layer, role, date=None, **said):
    return layer, LayerChoice(role, layer.name(), layer.id(), date, **said)


def build(*uses, dates=(), earlier=None, progress=SILENT, **settings):
    context = QgsCoordinateTransformContext()
    snapshots = [take_snapshot(layer, choice, context) for layer, choice in uses]
    choices = tuple(choice for _, choice in uses)
    return build_blocks(snapshots, BlockSettings(choices, dates, **settings), progress, earlier)


def line(*coordinates):
    pairs = zip(coordinates[::2], coordinates[1::2])
    return f"LineString({', '.join(f'{x} {y}' for x, y in pairs)})"


def square_area(side=200):
    return use(layer_of("area", "Polygon", [box(0, 0, side, side)]), Role.AREA)


def roads(*rows, fields=(), date=None, **said):
    return use(layer_of("roads", "LineString", rows, fields), Role.NETWORK, date, **said)


def polygons(role, *rows, fields=(), date=None, **said):
    name = f"{role.value} {date}" if date else role.value
    return use(layer_of(name, "MultiPolygon", rows, fields), role, date, **said)


def archipelago(side, corners, role=Role.LABELLED):
    """Give two dates of a square of round islands, and one sea that has a hole for each."""
    shore = 40 * np.exp(2j * np.pi * (np.arange(corners + 1) % corners) / corners)
    frame = np.array([0, 1, 1 + 1j, 1j, 0]) * 100 * (side + 1)
    uses = []
    for date in 1, 2:
        centres = (100 * complex(x + 1, y + 1) + date for x in range(side) for y in range(side))
        rings = (frame, *(centre + shore for centre in centres))
        texts = [f"({', '.join(f'{p.real:.3f} {p.imag:.3f}' for p in r.tolist())})" for r in rings]
        rows = [
            (f"Polygon({', '.join(texts)})", "C11"),
            *((f"Polygon({t})", "C3") for t in texts[1:]),
        ]
        field = "class" if role is Role.LABELLED else ""
        uses.append(polygons(role, *rows, fields=["class:string"], date=date, class_field=field))
    return uses


def outlines(blocks, survey=0):
    """Give a date's blocks as geometries, in the coordinates that the tests write."""
    geometries = [from_wkb(blocks.outlines[number]) for number in blocks.surveys[survey].blocks]
    for geometry in geometries:
        geometry.translate(-X0, -Y0)
    return geometries


def sizes(blocks, survey=0):
    return sorted(blocks.surveys[survey].measures["area"].round().tolist())


def counts(blocks, kind):
    return [finding.count for finding in blocks.findings if finding.kind is kind]


def real(folder, *uses):
    """Open files of the real data, each given as (file, role, date, what else is said)."""
    return [
        use(QgsVectorLayer(f"{folder}/{file}", file), role, date, **said)
        for file, role, date, said in uses
    ]


def olemps_v3(data):
    return real(
        data / "olemps" / "v3",
        ("COMMUNE.shp", Role.AREA, None, {}),
        ("TRONCON_DE_ROUTE.shp", Role.NETWORK, None, {}),
        ("TRONCON_DE_VOIE_FERREE.shp", Role.NETWORK, None, {}),
        ("SURFACE_HYDROGRAPHIQUE.shp", Role.WATER, None, {}),
        ("BATIMENT.shp", Role.BUILDINGS, None, {"start_field": "date_app"}),
    )


def olemps_v2(data):
    return real(
        data / "olemps" / "v2",
        ("ROUTE.shp", Role.NETWORK, None, {}),
        ("TRONCON_VOIE_FERREE.shp", Role.NETWORK, None, {}),
        ("SURFACE_EAU.shp", Role.WATER, None, {}),
        ("BATI_INDIFFERENCIE.shp", Role.BUILDINGS, None, {}),
        ("BATI_INDUSTRIEL.shp", Role.BUILDINGS, None, {}),
        ("BATI_REMARQUABLE.shp", Role.BUILDINGS, None, {}),
    )


def lausanne(data):
    return real(
        data / "lausanne",
        ("lausanne.geojson", Role.AREA, None, {}),
        ("roads_1875.geojson", Role.NETWORK, 1875, {}),
        ("roads_1928_wgs84.geojson", Role.NETWORK, 1928, {}),
        ("roads_1974 partie 1 et 3.gpkg", Role.NETWORK, 1974, {}),
    )


def malta(data):
    return real(
        f"/vsizip/{data}/malta",
        *(
            (f"{file}.gdb.zip|layername={name}", Role.LABELLED, year, {"class_field": field})
            for file, name, year, field in (
                ("clc2012_mt", "clc06_MT", 2006, "code_06"),
                ("clc2012_mt", "clc12_MT", 2012, "code_12"),
                ("CLC2024_MT", "clc18_mt", 2018, "code_18"),
                ("CLC2024_MT", "clc24_mt", 2024, "code_24"),
            )
        ),
    )
