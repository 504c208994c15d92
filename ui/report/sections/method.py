"""Method and data: all that is needed to repeat the study."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from configparser import ConfigParser
from datetime import date
from itertools import groupby
from pathlib import PureWindowsPath

import numpy as np
import scipy
from qgis.core import Qgis

from ....core.blocks.land_take import ENVELOPE
from ....core.classes.codes import code_order
from ....core.common.i18n import RESOURCES, number, tr, tr_noop, trn
from ....core.evolution.result import PathRule
from ....core.inputs.choices import LayerChoice, Role
from ....core.inputs.layer_config import UNDATED_LABELS
from ....core.study.cluster_names import measure_label
from ....core.study.data_check import check_lines
from ....core.study.settings import Weighting
from ....core.study.study import Study
from ..content import Element, Heading, Paragraph
from ..credits import public_name, with_public_names
from ..facts import Facts
from ..grids import Row, TextTable
from ..maps import crs_of
from .amounts import class_label, see_tables

CITATION = (
    "Gançarski, P., Puissant, A. and Petitjean, F. (2016). Use of symbolic dynamic time warping in "
    "hierarchical clustering of urban fabric evolutions extracted from spatiotemporal topographic "
    "databases. AI Communications. doi:10.3233/AIC-160717"
)
_ROLES = {
    Role.NETWORK: tr_noop("Roads or railways"),
    Role.WATER: tr_noop("Water"),
    Role.BUILDINGS: tr_noop("Buildings"),
    Role.BLOCKS: tr_noop("Blocks"),
    Role.LABELLED: tr_noop("Classed blocks"),
    Role.PARCELS: tr_noop("Parcels or cells with a year of construction"),
    Role.SERIES: tr_noop("Series"),
    Role.AREA: tr_noop("Study area"),
}
_LINKAGES = {
    "average": tr_noop("By their mean difference (average linkage)"),
    "complete": tr_noop("By their largest difference (complete linkage)"),
    "single": tr_noop("By their least difference (single linkage)"),
}
_MAX_CLASSES, _MAX_NAMED, _MAX_CORRECTIONS, _MAX_FIELDS = 45, 16, 120, 12


def write_method(facts: Facts) -> Iterator[Element]:
    study = with_public_names(facts.study)
    yield Heading(tr("Method and data"), 1)
    yield Paragraph(" ".join(_method(study)))
    if study.land_take:
        yield Paragraph(" ".join(_land_take(study)))
    yield Paragraph(f"{_versions()} {CITATION}")
    yield Heading(tr("Layers"))
    yield TextTable([tr("Layer"), tr("Role"), tr("Use")], list(_layers(study)), words=3)
    yield Heading(tr("Settings"))
    yield TextTable([tr("Setting"), tr("Value")], [Row(pair) for pair in _settings(facts)], words=2)
    if not study.settings.tree.measures:
        yield from _dissimilarity(study)
    yield Heading(tr("Data check"))
    yield TextTable([tr("Date"), tr("What was found")], list(_check(study)), words=2)
    yield from _corrections(study)


def _land_take(study: Study) -> Iterator[str]:
    if study.blocks.land_take:
        yield tr(
            "Ground is built-up within {clearance} m of a building, and where less than {width} m "
            "of open ground is left.",
            clearance=_exact(study.settings.blocks.clearance),
            width=_exact(study.settings.blocks.open_width),
        )
    else:
        codes = study.settings.tree.artificial or study.nomenclature.artificial
        used = sorted(set(codes) & study.classes.known, key=code_order)
        yield tr("Built-up ground is that of these classes: {codes}.", codes=", ".join(used))
    yield tr(
        "Land take is ground that is open at one date and built-up at the next. It is inside the "
        "town if it fills a gap of under {gap} m in the earlier built-up ground, at its edge if "
        "it touches that ground, and otherwise away from it.",
        gap=_exact(2 * ENVELOPE),
    )


def _method(study: Study) -> Iterator[str]:
    settings = study.settings.tree
    if _has(study, Role.NETWORK) and not _has(study, Role.BLOCKS, Role.LABELLED):
        yield tr("At each date, a block is the ground enclosed by roads, railways and water.")
    if study.blocks.land_take:
        yield tr("The edge of built-up ground cuts the blocks too.")
    if study.classes.model:
        yield tr("Rules give each block a class from its shape and its buildings, if it has any.")
    if not study.blocks.row_by_row:
        yield tr(
            "Blocks that overlap from one date to the next give each piece of ground its history."
        )
    if settings.measures:
        yield tr("Histories of values are compared by dynamic time warping (DTW).")
    else:
        yield tr(
            "Histories of classes are compared by symbolic dynamic time warping (SDTW), "
            "under the dissimilarity below."
        )
        if settings.timing:
            yield tr("The year of a change counts, as well as its kind.")
        else:
            yield tr("The order of changes counts, but not their years.")
    yield tr("Hierarchical clustering then builds a tree, which is pruned into the clusters.")


def _has(study: Study, *roles: Role) -> bool:
    return any(choice.role in roles for choice in study.settings.blocks.layers)


def _layers(study: Study) -> Iterator[Row]:
    for (name, role), same in groupby(study.settings.blocks.layers, lambda c: (c.name, c.role)):
        choices = list(same)
        dated = [_dating(choice) for choice in choices]
        if len(dated) > _MAX_FIELDS:
            dated[2:-1] = ["…"]
        details = [", ".join(dated), *_details(choices[0])]
        yield Row([name, tr(_ROLES[role]), ". ".join(details)])


def _dating(choice: LayerChoice) -> str:
    field = choice.class_field or choice.value_field
    if choice.date is not None:
        when = str(choice.date)
    elif choice.start_field or choice.end_field:
        fields = " – ".join(filter(None, (choice.start_field, choice.end_field)))
        when = tr("Dated by {fields}", fields=fields)
    else:
        when = tr("All dates")
    return f"{when} ({field})" if field else when


def _details(choice: LayerChoice) -> Iterator[str]:
    stated = {
        tr("Field that names each place"): choice.key_field,
        tr("Left out"): choice.leave_out,
        tr("Tunnels"): choice.tunnels,
        tr("Source"): choice.credit,
    }
    yield from (tr("{name}: {value}", name=k, value=v) for k, v in stated.items() if v)
    if choice.selected_only:
        yield tr("Selected features only")


def _settings(facts: Facts) -> Iterator[tuple[str, str]]:
    study = facts.study
    settings, tree, crs = study.settings, study.settings.tree, crs_of(study)
    dates = list(map(str, study.dates))
    if len(dates) > _MAX_FIELDS and len(set(np.diff(study.dates))) == 1:
        dates[2:-1] = ["…"]
    yield tr("Dates of the study"), ", ".join(dates)
    name = crs.description() or study.blocks.crs.split('"')[1]
    yield tr("Coordinate system"), f"{name} ({crs.authid() or crs.toProj()})"
    if _has(study, Role.NETWORK):
        yield tr("Close gaps up to"), f"{_exact(settings.blocks.gap)}\u00a0m"
    if any(choice.start_field and not choice.value_field for choice in settings.blocks.layers):
        yield tr("Undated features"), tr(UNDATED_LABELS[settings.blocks.undated])
    if study.classes.model:
        yield tr("Model"), PureWindowsPath(settings.model).name or tr("Default rules")
        if settings.model_fields:
            pairs = (f"{field} = {measure}" for field, measure in settings.model_fields.items())
            yield tr("Fields to match"), ", ".join(pairs)
    if not study.blocks.row_by_row:
        given = settings.tolerance
        yield tr("Tolerance"), tr("Automatic") if given is None else f"{_exact(given)}\u00a0m"
        same = tree.paths is PathRule.SAME_GROUND
        yield (
            tr("Histories follow"),
            tr("Each piece of ground") if same else tr("Every chain of overlapping blocks"),
        )
    if tree.measures:
        yield tr("What to compare"), ", ".join(map(measure_label, tree.measures))
        yield (
            tr("Greatest shift, in dates"),
            tr("No limit") if tree.window is None else str(tree.window),
        )
    else:
        yield tr("What to compare"), study.nomenclature.name
        yield tr("Weight of timing"), _exact(tree.timing)
    yield tr("How branches join"), tr(_LINKAGES[tree.linkage])
    by_ground = tree.weighting is Weighting.HECTARES and tree.paths is PathRule.SAME_GROUND
    yield (
        tr("Weighting"),
        tr("Each hectare counts alike")
        if by_ground and facts.has_ground
        else tr("Each piece of ground counts alike"),
    )
    yield tr("Only ground that changed"), tr("Yes") if tree.only_changed else tr("No")
    if study.classes.known:
        yield tr("Leave out roads and water"), tr("Yes") if tree.leave_out_networks else tr("No")
    yield tr("Distinct histories"), number(len(study.clustering.members))
    yield tr("Leaves of the tree"), number(len(study.tree.leaves))
    if zones := facts.territory.zones:
        yield tr("Zones"), public_name(zones.layer) or tr("Unnamed layer")


def _dissimilarity(study: Study) -> Iterator[Element]:
    codes = sorted(study.clustering.encoded.codes, key=code_order)
    values = study.dissimilarity.among(codes)
    apart = np.unique(values[values > 0])
    if not len(apart):
        return
    yield Heading(tr("Dissimilarity between classes"))
    if len(apart) == 1:
        yield Paragraph(tr("Any two classes differ by {value}.", value=_exact(apart[0])))
    elif len(codes) > _MAX_CLASSES:
        yield Paragraph(tr("The table is too large to print. It is saved in the study's file."))
    else:
        if study.settings.tree.dissimilarity is None:
            yield Paragraph(
                tr("This is the default table, for the classes that the study has."),
                introduces=True,
            )
        rows = [
            Row(
                [
                    class_label(study, code) if len(codes) <= _MAX_NAMED else code,
                    *map(_exact, row),
                ],
                marked=at,
            )
            for at, (code, row) in enumerate(zip(codes, values), 1)
        ]
        yield TextTable([tr("Class"), *codes], rows)


def _check(study: Study) -> Iterator[Row]:
    """Give a row for each date, or for each run of dates of which the same is said."""
    by_date = groupby(check_lines(study), lambda line: line.date)
    said = [(when, [f"{line.text}." for line in lines]) for when, lines in by_date]
    if said[0][0] is None:
        yield from (Row([tr("All dates"), line]) for line in said.pop(0)[1])
    for lines, run in groupby(said, lambda pair: pair[1]):
        dates = [when for when, _ in run]
        span = "–".join(map(str, dict.fromkeys([dates[0], dates[-1]])))
        yield Row([span, " ".join(lines)])


def _corrections(study: Study) -> Iterator[Element]:
    applied = sorted(
        (c for c in study.classes.corrections if c.row >= 0), key=lambda c: (c.date, c.row)
    )
    if not applied:
        return
    yield Heading(tr("Corrections"))
    yield Paragraph(
        trn(
            len(applied), "{n} class was corrected by hand.", "{n} classes were corrected by hand."
        ),
        introduces=True,
    )
    rows = []
    for each in applied[:_MAX_CORRECTIONS]:
        at = study.dates.index(each.date)
        block, before = (
            study.blocks.surveys[at].blocks[each.row],
            study.classes.proposed[at][each.row],
        )
        rows.append(
            Row([str(each.date), str(block), *(class_label(study, c) for c in (before, each.code))])
        )
    yield (
        TextTable([tr("Date"), tr("Block"), tr("Class before"), tr("Class after")], rows, words=4)
    )
    if len(applied) > len(rows):
        yield see_tables()


def _versions() -> str:
    metadata = ConfigParser(interpolation=None)
    metadata.read(RESOURCES.parent / "metadata.txt", encoding="utf-8")
    programs = {
        "Urban Fabric Evolution": metadata["general"]["version"],
        "QGIS": Qgis.version().partition("-")[0],
        "GEOS": Qgis.geosVersion().partition("-")[0],
        "Python": sys.version.split()[0],
        "NumPy": np.__version__,
        "SciPy": scipy.__version__,
    }
    listed = ", ".join(f"{name}\u00a0{version}" for name, version in programs.items())
    return tr(
        "Written on {date} with {programs}. The method is that of:",
        date=date.today().isoformat(),
        programs=listed,
    )


def _exact(value: float) -> str:
    """Write a setting with the decimals that it has, up to six."""
    return number(value, len(f"{value:.6f}".rstrip("0").partition(".")[2]))
