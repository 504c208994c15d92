"""The nomenclatures that are recognised from their codes: code, colour, name and short name."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..words import later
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


def _hierarchical(
    key: str, name: str, classes: tuple[tuple[str, str, str, str], ...], networks: str, levels: int
) -> Preset:
    """Make a preset whose codes have a digit a level, and zeros below their last level."""

    def levels_apart(a: str, b: str) -> float:
        if a == b:
            return 0
        if a.startswith(b.rstrip("0")) or b.startswith(a.rstrip("0")):
            return 1
        return levels - next(level for level in range(levels) if a[level] != b[level])

    codes = tuple(row[0] for row in classes)
    values = tuple(tuple(levels_apart(a, b) for b in codes) for a in codes)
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


FABRIC = Preset(
    "fabric",
    later("Urban fabric (C1 to C11)"),
    (
        ("C1", "#7a1230", later("Dense urban fabric"), later("dense fabric")),
        ("C2", "#d6452b", later("Housing blocks"), later("housing blocks")),
        ("C3", "#fdd262", later("Individual houses"), later("houses")),
        ("C4", "#e8801f", later("High-density mixed housing"), later("dense mixed housing")),
        ("C5", "#f7b799", later("Low-density mixed housing"), later("sparse mixed housing")),
        ("C6", "#a8559e", later("High-density mixed area"), later("dense mixed use")),
        ("C7", "#c9b3e0", later("Low-density mixed area"), later("sparse mixed use")),
        ("C8", "#40307d", later("High-density specialised area"), later("industry and facilities")),
        ("C9", "#e6f2d8", later("Few or no buildings"), later("open land")),
        ("C10", "#7c7c7c", later("Communication network"), later("roads and railways")),
        ("C11", "#4ba6e0", later("Hydrographic network"), later("water")),
    ),
    frozenset(("C10", "C11")),
    TABLE_2,
)

CORINE = _hierarchical(
    "corine",
    "CORINE Land Cover",
    (
        ("111", "#e6004d", later("Continuous urban fabric"), later("continuous fabric")),
        ("112", "#ff0000", later("Discontinuous urban fabric"), later("discontinuous fabric")),
        ("121", "#cc4df2", later("Industrial or commercial units"), later("industry and commerce")),
        (
            "122",
            "#cc0000",
            later("Road and rail networks and associated land"),
            later("roads and railways"),
        ),
        ("123", "#e6cccc", later("Port areas"), later("ports")),
        ("124", "#e6cce6", later("Airports"), later("airports")),
        ("131", "#a600cc", later("Mineral extraction sites"), later("quarries")),
        ("132", "#a64d00", later("Dump sites"), later("dumps")),
        ("133", "#ff4dff", later("Construction sites"), later("building sites")),
        ("141", "#ffa6ff", later("Green urban areas"), later("parks")),
        ("142", "#ffe6ff", later("Sport and leisure facilities"), later("sport and leisure")),
        ("211", "#ffffa8", later("Non-irrigated arable land"), later("arable land")),
        ("212", "#ffff00", later("Permanently irrigated land"), later("irrigated land")),
        ("213", "#e6e600", later("Rice fields"), later("rice fields")),
        ("221", "#e68000", later("Vineyards"), later("vineyards")),
        ("222", "#f2a64d", later("Fruit trees and berry plantations"), later("orchards")),
        ("223", "#e6a600", later("Olive groves"), later("olive groves")),
        ("231", "#e6e64d", later("Pastures"), later("pastures")),
        (
            "241",
            "#ffe6a6",
            later("Annual crops associated with permanent crops"),
            later("associated crops"),
        ),
        ("242", "#ffe64d", later("Complex cultivation patterns"), later("mixed crops")),
        (
            "243",
            "#e6cc4d",
            later("Mainly agricultural land with significant natural vegetation"),
            later("semi-natural farmland"),
        ),
        ("244", "#f2cca6", later("Agro-forestry areas"), later("agro-forestry")),
        ("311", "#80ff00", later("Broad-leaved forest"), later("broad-leaved forest")),
        ("312", "#00a600", later("Coniferous forest"), later("conifers")),
        ("313", "#4dff00", later("Mixed forest"), later("mixed forest")),
        ("321", "#ccf24d", later("Natural grasslands"), later("grassland")),
        ("322", "#a6ff80", later("Moors and heathland"), later("heath")),
        ("323", "#a6e64d", later("Sclerophyllous vegetation"), later("scrub")),
        ("324", "#a6f200", later("Transitional woodland-shrub"), later("young woodland")),
        ("331", "#e6e6e6", later("Beaches, dunes, sands"), later("sands")),
        ("332", "#cccccc", later("Bare rocks"), later("rock")),
        ("333", "#ccffcc", later("Sparsely vegetated areas"), later("sparse vegetation")),
        ("334", "#000000", later("Burnt areas"), later("burnt land")),
        ("335", "#a6e6cc", later("Glaciers and perpetual snow"), later("glaciers")),
        ("411", "#a6a6ff", later("Inland marshes"), later("marshes")),
        ("412", "#4d4dff", later("Peat bogs"), later("peat bogs")),
        ("421", "#ccccff", later("Salt marshes"), later("salt marshes")),
        ("422", "#e6e6ff", later("Salines"), later("salt pans")),
        ("423", "#a6a6e6", later("Intertidal flats"), later("tidal flats")),
        ("511", "#00ccf2", later("Water courses"), later("rivers")),
        ("512", "#80f2e6", later("Water bodies"), later("lakes")),
        ("521", "#00ffa6", later("Coastal lagoons"), later("lagoons")),
        ("522", "#a6ffe6", later("Estuaries"), later("estuaries")),
        ("523", "#e6f2ff", later("Sea and ocean"), later("sea")),
        ("990", "#ffffff", later("Unclassified land surface"), later("unclassified land")),
        ("995", "#e6f2ff", later("Unclassified water bodies"), later("unclassified water")),
        ("999", "#ffffff", later("Not surveyed"), later("unsurveyed ground")),
    ),
    networks="122 511 512 521 522 523 995",
    levels=3,
)

URBAN_ATLAS = _hierarchical(
    "urban_atlas",
    "Urban Atlas",
    (
        ("11100", "#800000", later("Continuous urban fabric"), later("continuous fabric")),
        (
            "11210",
            "#bf0000",
            later("Discontinuous dense urban fabric"),
            later("dense discontinuous fabric"),
        ),
        (
            "11220",
            "#ff4040",
            later("Discontinuous medium-density urban fabric"),
            later("medium-density fabric"),
        ),
        (
            "11230",
            "#ff8080",
            later("Discontinuous low-density urban fabric"),
            later("low-density fabric"),
        ),
        (
            "11240",
            "#ffbfbf",
            later("Discontinuous very low-density urban fabric"),
            later("very low-density fabric"),
        ),
        ("11300", "#cc6666", later("Isolated structures"), later("isolated buildings")),
        (
            "12100",
            "#cc4df2",
            later("Industrial, commercial, public, military and private units"),
            later("industry and facilities"),
        ),
        ("12210", "#959595", later("Fast transit roads and associated land"), later("motorways")),
        ("12220", "#b3b3b3", later("Other roads and associated land"), later("other roads")),
        ("12230", "#595959", later("Railways and associated land"), later("railway land")),
        ("12300", "#e6cccc", later("Port areas"), later("ports")),
        ("12400", "#e6cce6", later("Airports"), later("airports")),
        (
            "13100",
            "#734d37",
            later("Mineral extraction and dump sites"),
            later("quarries and dumps"),
        ),
        ("13300", "#b9a56e", later("Construction sites"), later("building sites")),
        ("13400", "#874545", later("Land without current use"), later("vacant land")),
        ("14100", "#8cdc00", later("Green urban areas"), later("parks")),
        ("14110", "#8cdc00", later("Green urban areas, public access"), later("public parks")),
        ("14120", "#74b800", later("Green urban areas, private access"), later("private parks")),
        ("14130", "#5a8f00", later("Green urban areas, unknown access"), later("other parks")),
        ("14200", "#afd2a5", later("Sport and leisure facilities"), later("sport and leisure")),
        (
            "20000",
            "#ffffa8",
            later("Agricultural areas, semi-natural areas and wetlands"),
            later("countryside"),
        ),
        ("21000", "#ffffa8", later("Arable land (annual crops)"), later("arable land")),
        ("22000", "#f2a64d", later("Permanent crops"), later("permanent crops")),
        ("23000", "#e6e64d", later("Pastures"), later("pastures")),
        ("24000", "#ffe64d", later("Complex and mixed cultivation patterns"), later("mixed crops")),
        ("25000", "#f2cc80", later("Orchards at the fringe of urban classes"), later("orchards")),
        ("30000", "#008c00", later("Forests (2006 edition)"), later("woodland")),
        ("31000", "#008c00", later("Forests"), later("forest")),
        ("32000", "#ccf24d", later("Herbaceous vegetation associations"), later("grassland")),
        (
            "33000",
            "#ccffcc",
            later("Open spaces with little or no vegetation"),
            later("bare ground"),
        ),
        ("40000", "#a6a6ff", later("Wetlands"), later("wetlands")),
        ("50000", "#80f2e6", later("Water"), later("water")),
        ("91000", "#ffffff", later("No data (clouds and shadows)"), later("ground under cloud")),
        ("92000", "#000000", later("No data (missing imagery)"), later("unsurveyed ground")),
    ),
    networks="12210 12220 12230 50000",
    levels=4,
)

PRESETS = (FABRIC, CORINE, _dotted(CORINE), URBAN_ATLAS)
