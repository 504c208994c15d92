"""The nomenclatures that are recognised from their codes: code, colour, name and short name."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..common.i18n import tr_noop
from .dissimilarity import TABLE_2, Dissimilarity


@dataclass(frozen=True)
class Preset:
    """A nomenclature before translation."""

    key: str
    name: str
    classes: tuple[tuple[str, str, str, str], ...]
    networks: frozenset[str]
    """The codes of roads, railways and water."""
    dissimilarity: Dissimilarity


def _levels_apart(a: str, b: str, levels: int) -> float:
    if a == b:
        return 0
    if a.startswith(b.rstrip("0")) or b.startswith(a.rstrip("0")):
        return 1
    return levels - next(level for level in range(levels) if a[level] != b[level])


def _hierarchical(
    key: str, name: str, classes: tuple[tuple[str, str, str, str], ...], networks: str, levels: int
) -> Preset:
    """Make a preset whose codes have a digit a level, and zeros below their last level."""
    codes = tuple(row[0] for row in classes)
    values = tuple(tuple(_levels_apart(a, b, levels) for b in codes) for a in codes)
    return Preset(key, name, classes, frozenset(networks.split()), Dissimilarity(codes, values))


def _dotted(preset: Preset) -> Preset:
    """Spell a preset's codes as its manual does: 1.1.2."""
    dot = ".".join
    return replace(
        preset,
        classes=tuple((dot(row[0]), *row[1:]) for row in preset.classes),
        networks=frozenset(map(dot, preset.networks)),
        dissimilarity=replace(
            preset.dissimilarity, codes=tuple(map(dot, preset.dissimilarity.codes))
        ),
    )


_WAYS_AND_WATER = (
    ("C10", "#7c7c7c", tr_noop("Roads and railways"), tr_noop("roads and railways")),
    ("C11", "#4ba6e0", tr_noop("Water"), tr_noop("water")),
)

FABRIC = Preset(
    "fabric",
    tr_noop("Urban fabric (C1 to C11)"),
    (
        ("C1", "#7a1230", tr_noop("Dense town fabric"), tr_noop("dense town fabric")),
        ("C2", "#d6452b", tr_noop("Flats"), tr_noop("flats")),
        ("C3", "#fdd262", tr_noop("Houses"), tr_noop("houses")),
        ("C4", "#e8801f", tr_noop("Dense houses and flats"), tr_noop("dense houses and flats")),
        ("C5", "#f7b799", tr_noop("Houses and flats"), tr_noop("houses and flats")),
        ("C6", "#a8559e", tr_noop("Dense mixed use"), tr_noop("dense mixed use")),
        ("C7", "#c9b3e0", tr_noop("Mixed use"), tr_noop("mixed use")),
        ("C8", "#40307d", tr_noop("Business and facilities"), tr_noop("business and facilities")),
        ("C9", "#e6f2d8", tr_noop("Open land"), tr_noop("open land")),
        *_WAYS_AND_WATER,
    ),
    frozenset(("C10", "C11")),
    TABLE_2,
)

GRAIN = Preset(
    "grain",
    tr_noop("Grain of the streets (G1 to G4)"),
    (
        ("G1", "#b2361b", tr_noop("Small blocks"), tr_noop("small blocks")),
        ("G2", "#f09a4a", tr_noop("Medium blocks"), tr_noop("medium blocks")),
        ("G3", "#fbe3a6", tr_noop("Large blocks"), tr_noop("large blocks")),
        ("G4", "#e6f2d8", tr_noop("Open country"), tr_noop("open country")),
        *_WAYS_AND_WATER,
    ),
    frozenset(("C10", "C11")),
    Dissimilarity(
        ("G1", "G2", "G3", "G4", "C10", "C11"),
        (
            (0, 1, 2, 3, 1, 4),
            (1, 0, 1, 2, 2, 4),
            (2, 1, 0, 1, 3, 4),
            (3, 2, 1, 0, 4, 4),
            (1, 2, 3, 4, 0, 4),
            (4, 4, 4, 4, 4, 0),
        ),
    ),
)

CORINE = _hierarchical(
    "corine",
    "CORINE Land Cover",
    (
        ("111", "#e6004d", tr_noop("Continuous urban fabric"), tr_noop("continuous fabric")),
        ("112", "#ff0000", tr_noop("Discontinuous urban fabric"), tr_noop("discontinuous fabric")),
        (
            "121",
            "#cc4df2",
            tr_noop("Industrial or commercial units"),
            tr_noop("industry and commerce"),
        ),
        (
            "122",
            "#cc0000",
            tr_noop("Road and rail networks and associated land"),
            tr_noop("roads and railways"),
        ),
        ("123", "#e6cccc", tr_noop("Port areas"), tr_noop("ports")),
        ("124", "#e6cce6", tr_noop("Airports"), tr_noop("airports")),
        ("131", "#a600cc", tr_noop("Mineral extraction sites"), tr_noop("quarries")),
        ("132", "#a64d00", tr_noop("Dump sites"), tr_noop("dumps")),
        ("133", "#ff4dff", tr_noop("Construction sites"), tr_noop("building sites")),
        ("141", "#ffa6ff", tr_noop("Green urban areas"), tr_noop("parks")),
        ("142", "#ffe6ff", tr_noop("Sport and leisure facilities"), tr_noop("sport and leisure")),
        ("211", "#ffffa8", tr_noop("Non-irrigated arable land"), tr_noop("arable land")),
        ("212", "#ffff00", tr_noop("Permanently irrigated land"), tr_noop("irrigated land")),
        ("213", "#e6e600", tr_noop("Rice fields"), tr_noop("rice fields")),
        ("221", "#e68000", tr_noop("Vineyards"), tr_noop("vineyards")),
        ("222", "#f2a64d", tr_noop("Fruit trees and berry plantations"), tr_noop("orchards")),
        ("223", "#e6a600", tr_noop("Olive groves"), tr_noop("olive groves")),
        ("231", "#e6e64d", tr_noop("Pastures"), tr_noop("pastures")),
        (
            "241",
            "#ffe6a6",
            tr_noop("Annual crops associated with permanent crops"),
            tr_noop("associated crops"),
        ),
        ("242", "#ffe64d", tr_noop("Complex cultivation patterns"), tr_noop("mixed crops")),
        (
            "243",
            "#e6cc4d",
            tr_noop("Mainly agricultural land with significant natural vegetation"),
            tr_noop("semi-natural farmland"),
        ),
        ("244", "#f2cca6", tr_noop("Agro-forestry areas"), tr_noop("agro-forestry")),
        ("311", "#80ff00", tr_noop("Broad-leaved forest"), tr_noop("broad-leaved forest")),
        ("312", "#00a600", tr_noop("Coniferous forest"), tr_noop("conifers")),
        ("313", "#4dff00", tr_noop("Mixed forest"), tr_noop("mixed forest")),
        ("321", "#ccf24d", tr_noop("Natural grasslands"), tr_noop("grassland")),
        ("322", "#a6ff80", tr_noop("Moors and heathland"), tr_noop("heath")),
        ("323", "#a6e64d", tr_noop("Sclerophyllous vegetation"), tr_noop("scrub")),
        ("324", "#a6f200", tr_noop("Transitional woodland-shrub"), tr_noop("young woodland")),
        ("331", "#e6e6e6", tr_noop("Beaches, dunes, sands"), tr_noop("sands")),
        ("332", "#cccccc", tr_noop("Bare rocks"), tr_noop("rock")),
        ("333", "#ccffcc", tr_noop("Sparsely vegetated areas"), tr_noop("sparse vegetation")),
        ("334", "#000000", tr_noop("Burnt areas"), tr_noop("burnt land")),
        ("335", "#a6e6cc", tr_noop("Glaciers and perpetual snow"), tr_noop("glaciers")),
        ("411", "#a6a6ff", tr_noop("Inland marshes"), tr_noop("marshes")),
        ("412", "#4d4dff", tr_noop("Peat bogs"), tr_noop("peat bogs")),
        ("421", "#ccccff", tr_noop("Salt marshes"), tr_noop("salt marshes")),
        ("422", "#e6e6ff", tr_noop("Salines"), tr_noop("salt pans")),
        ("423", "#a6a6e6", tr_noop("Intertidal flats"), tr_noop("tidal flats")),
        ("511", "#00ccf2", tr_noop("Water courses"), tr_noop("rivers")),
        ("512", "#80f2e6", tr_noop("Water bodies"), tr_noop("lakes")),
        ("521", "#00ffa6", tr_noop("Coastal lagoons"), tr_noop("lagoons")),
        ("522", "#a6ffe6", tr_noop("Estuaries"), tr_noop("estuaries")),
        ("523", "#e6f2ff", tr_noop("Sea and ocean"), tr_noop("sea")),
        ("990", "#ffffff", tr_noop("Unclassified land surface"), tr_noop("unclassified land")),
        ("995", "#e6f2ff", tr_noop("Unclassified water bodies"), tr_noop("unclassified water")),
        ("999", "#ffffff", tr_noop("Not surveyed"), tr_noop("unsurveyed ground")),
    ),
    networks="122 511 512 521 522 523 995",
    levels=3,
)

URBAN_ATLAS = _hierarchical(
    "urban_atlas",
    "Urban Atlas",
    (
        ("11100", "#800000", tr_noop("Continuous urban fabric"), tr_noop("continuous fabric")),
        (
            "11210",
            "#bf0000",
            tr_noop("Discontinuous dense urban fabric"),
            tr_noop("dense discontinuous fabric"),
        ),
        (
            "11220",
            "#ff4040",
            tr_noop("Discontinuous medium-density urban fabric"),
            tr_noop("medium-density fabric"),
        ),
        (
            "11230",
            "#ff8080",
            tr_noop("Discontinuous low-density urban fabric"),
            tr_noop("low-density fabric"),
        ),
        (
            "11240",
            "#ffbfbf",
            tr_noop("Discontinuous very low-density urban fabric"),
            tr_noop("very low-density fabric"),
        ),
        ("11300", "#cc6666", tr_noop("Isolated structures"), tr_noop("isolated buildings")),
        (
            "12100",
            "#cc4df2",
            tr_noop("Industrial, commercial, public, military and private units"),
            tr_noop("industry and facilities"),
        ),
        (
            "12210",
            "#959595",
            tr_noop("Fast transit roads and associated land"),
            tr_noop("motorways"),
        ),
        ("12220", "#b3b3b3", tr_noop("Other roads and associated land"), tr_noop("other roads")),
        ("12230", "#595959", tr_noop("Railways and associated land"), tr_noop("railway land")),
        ("12300", "#e6cccc", tr_noop("Port areas"), tr_noop("ports")),
        ("12400", "#e6cce6", tr_noop("Airports"), tr_noop("airports")),
        (
            "13100",
            "#734d37",
            tr_noop("Mineral extraction and dump sites"),
            tr_noop("quarries and dumps"),
        ),
        ("13300", "#b9a56e", tr_noop("Construction sites"), tr_noop("building sites")),
        ("13400", "#874545", tr_noop("Land without current use"), tr_noop("vacant land")),
        ("14100", "#8cdc00", tr_noop("Green urban areas"), tr_noop("parks")),
        ("14110", "#8cdc00", tr_noop("Green urban areas, public access"), tr_noop("public parks")),
        (
            "14120",
            "#74b800",
            tr_noop("Green urban areas, private access"),
            tr_noop("private parks"),
        ),
        ("14130", "#5a8f00", tr_noop("Green urban areas, unknown access"), tr_noop("other parks")),
        ("14200", "#afd2a5", tr_noop("Sport and leisure facilities"), tr_noop("sport and leisure")),
        (
            "20000",
            "#ffffa8",
            tr_noop("Agricultural areas, semi-natural areas and wetlands"),
            tr_noop("countryside"),
        ),
        ("21000", "#ffffa8", tr_noop("Arable land (annual crops)"), tr_noop("arable land")),
        ("22000", "#f2a64d", tr_noop("Permanent crops"), tr_noop("permanent crops")),
        ("23000", "#e6e64d", tr_noop("Pastures"), tr_noop("pastures")),
        (
            "24000",
            "#ffe64d",
            tr_noop("Complex and mixed cultivation patterns"),
            tr_noop("mixed crops"),
        ),
        (
            "25000",
            "#f2cc80",
            tr_noop("Orchards at the fringe of urban classes"),
            tr_noop("orchards"),
        ),
        ("30000", "#008c00", tr_noop("Forests (2006 edition)"), tr_noop("woodland")),
        ("31000", "#008c00", tr_noop("Forests"), tr_noop("forest")),
        ("32000", "#ccf24d", tr_noop("Herbaceous vegetation associations"), tr_noop("grassland")),
        (
            "33000",
            "#ccffcc",
            tr_noop("Open spaces with little or no vegetation"),
            tr_noop("bare ground"),
        ),
        ("40000", "#a6a6ff", tr_noop("Wetlands"), tr_noop("wetlands")),
        ("50000", "#80f2e6", tr_noop("Water"), tr_noop("water")),
        (
            "91000",
            "#ffffff",
            tr_noop("No data (clouds and shadows)"),
            tr_noop("ground under cloud"),
        ),
        ("92000", "#000000", tr_noop("No data (missing imagery)"), tr_noop("unsurveyed ground")),
    ),
    networks="12210 12220 12230 50000",
    levels=4,
)

SUBDIVISIONS = {
    "20000": ("21000", "22000", "23000", "24000", "25000", "32000", "33000", "40000"),
    "30000": ("31000",),
    "14100": ("14110", "14120", "14130"),
}
"""What later editions of Urban Atlas made of a class."""

_COVERS = (
    ("CS1.1.1.1", "#ff377a", tr_noop("Built areas"), tr_noop("buildings")),
    ("CS1.1.1.2", "#ff9191", tr_noop("Sealed ground with no buildings"), tr_noop("sealed ground")),
    ("CS1.1.2.1", "#ffff99", tr_noop("Mineral materials"), tr_noop("gravel and quarries")),
    ("CS1.1.2.2", "#a64d00", tr_noop("Composite materials"), tr_noop("dumps")),
    ("CS1.2.1", "#cccccc", tr_noop("Bare ground"), tr_noop("bare ground")),
    ("CS1.2.2", "#00ccf2", tr_noop("Water"), tr_noop("water")),
    ("CS1.2.3", "#a6e6cc", tr_noop("Glaciers and perpetual snow"), tr_noop("glaciers")),
    ("CS2.1.1.1", "#80ff00", tr_noop("Broad-leaved forest"), tr_noop("broad-leaved forest")),
    ("CS2.1.1.2", "#00a600", tr_noop("Coniferous forest"), tr_noop("conifers")),
    ("CS2.1.1.3", "#80be00", tr_noop("Mixed forest"), tr_noop("mixed forest")),
    ("CS2.1.2", "#a6ff80", tr_noop("Shrubs"), tr_noop("scrub")),
    ("CS2.1.3", "#e68000", tr_noop("Vines and other woody plants"), tr_noop("vineyards")),
    ("CS2.2.1", "#ccf24d", tr_noop("Herbaceous cover"), tr_noop("fields and grass")),
    ("CS2.2.2", "#ccffcc", tr_noop("Other non-woody cover"), tr_noop("other vegetation")),
)
_LEVELS = [row[0][2:].replace(".", "").ljust(4, "0") for row in _COVERS]
OCS_GE = Preset(
    "ocs_ge",
    "OCS GE",
    _COVERS,
    frozenset(("CS1.2.2",)),
    Dissimilarity(
        tuple(row[0] for row in _COVERS),
        tuple(tuple(_levels_apart(a, b, 4) for b in _LEVELS) for a in _LEVELS),
    ),
)

UNBUILT, BUILT = "unbuilt", "built"
PARCELS = Preset(
    "parcels",
    tr_noop("Open or built"),
    (
        (UNBUILT, "#e6f2d8", tr_noop("Open land"), tr_noop("open land")),
        (BUILT, "#d6452b", tr_noop("Built-up ground"), tr_noop("built-up ground")),
    ),
    frozenset(),
    Dissimilarity((UNBUILT, BUILT), ((0, 1), (1, 0))),
)
"""For ground that has only a year of construction. The uses of parcels join these classes."""

PRESETS = (FABRIC, GRAIN, CORINE, _dotted(CORINE), URBAN_ATLAS, OCS_GE)
