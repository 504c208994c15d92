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

from ....core.classes.codes import code_order
from ....core.common.i18n import RESOURCES, number, tr, tr_noop, trn
from ....core.common.progress import Progress
from ....core.evolution.result import PathRule
from ....core.inputs.choices import LayerChoice, Role
from ....core.inputs.layer_config import UNDATED_LABELS
from ....core.study.cluster_names import measure_label
from ....core.study.data_check import check_lines
from ....core.study.settings import Weighting
from ....core.study.study import Study
from ..credits import public_name
from ..facts import Facts
from ..flow import Flow
from ..grids import Row, TextTable
from ..maps import crs_of
from .amounts import class_label, see_tables
from .summary import uses_default_model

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
    "average": tr_noop("Average"),
    "single": tr_noop("Single"),
    "complete": tr_noop("Complete"),
}
_MAX_CLASSES, _MAX_NAMED, _MAX_CORRECTIONS, _MAX_FIELDS = 45, 16, 120, 12


def write_method(facts: Facts, flow: Flow, _progress: Progress) -> None:
    study = facts.study
    flow.chapter(tr("Method and data"))
    flow.paragraph(*_method(study))
    if uses_default_model(study):
        flow.paragraph(
            tr(
                "The default rules that give the classes use the thresholds of GeOpenSim (IGN; "
                "Florence Curie, after Julien Lesbegueries), published in GeOxygene under the "
                "LGPL. They are not known to be the paper's own model, and have not been checked "
                "against ground truth."
            )
        )
    flow.heading(tr("Software and reference"))
    flow.introduce(_versions())
    flow.paragraph(CITATION)
    flow.heading(tr("Layers"))
    flow.table(TextTable([tr("Layer"), tr("Role"), tr("Use")], list(_layers(study)), words=3))
    flow.heading(tr("Settings"))
    settings = [Row(pair) for pair in _settings(facts)]
    flow.table(TextTable([tr("Setting"), tr("Value")], settings, words=2))
    if not study.settings.tree.measures:
        _write_dissimilarity(study, flow)
    flow.heading(tr("Data check"))
    flow.table(TextTable([tr("Date"), tr("What was found")], list(_check(study)), words=2))
    _write_corrections(study, flow)


def _method(study: Study) -> Iterator[str]:
    settings = study.settings.tree
    if _has(study, Role.NETWORK) and not _has(study, Role.BLOCKS, Role.LABELLED):
        yield tr("At each date, a block is the ground enclosed by roads, railways and water.")
    if study.classes.model:
        yield tr("A model gives each block a class from its shape and its buildings.")
    if not study.blocks.row_by_row:
        yield tr("Blocks that overlap from one date to the next are linked into paths.")
    if settings.measures:
        yield tr("The values along each path are compared by dynamic time warping (DTW).")
    else:
        yield tr(
            "The classes along each path are compared by symbolic dynamic time warping (SDTW), "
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
        yield tr("Paths"), tr("Same ground") if same else tr("All paths")
    if tree.measures:
        yield tr("What to compare"), ", ".join(map(measure_label, tree.measures))
        yield tr("Greatest lag"), tr("No limit") if tree.window is None else str(tree.window)
    else:
        yield tr("What to compare"), study.nomenclature.name
        yield tr("Weight of timing"), _exact(tree.timing)
    yield tr("Linkage"), tr(_LINKAGES[tree.linkage])
    by_ground = tree.weighting is Weighting.HECTARES and tree.paths is PathRule.SAME_GROUND
    yield tr("Weighting"), tr("Hectares") if by_ground else tr("Paths")
    yield tr("Only ground that changed"), tr("Yes") if tree.only_changed else tr("No")
    if study.classes.known:
        yield tr("Leave out roads and water"), tr("Yes") if tree.leave_out_networks else tr("No")
        yield (
            tr("Classes corrected by hand"),
            number(sum(c.row >= 0 for c in study.classes.corrections)),
        )
    yield tr("Distinct histories"), number(len(study.clustering.members))
    yield tr("Leaves of the tree"), number(len(study.tree.leaves))
    if facts.zones:
        yield tr("Zones"), public_name(facts.zones.layer) or tr("Unnamed layer")


def _write_dissimilarity(study: Study, flow: Flow) -> None:
    codes = sorted(study.clustering.encoded.codes, key=code_order)
    values = study.dissimilarity.among(codes)
    apart = np.unique(values[values > 0])
    flow.heading(tr("Dissimilarity between classes"))
    if len(apart) == 1:
        flow.paragraph(tr("Any two classes differ by {value}.", value=_exact(apart[0])))
    elif len(codes) > _MAX_CLASSES:
        flow.paragraph(tr("The table is too large to print. It is saved in the study's file."))
    else:
        if study.settings.tree.dissimilarity is None:
            flow.introduce(tr("This is the default table, for the classes that the study has."))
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
        flow.table(TextTable([tr("Class"), *codes], rows), whole_up_to=np.inf)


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


def _write_corrections(study: Study, flow: Flow) -> None:
    applied = sorted(
        (c for c in study.classes.corrections if c.row >= 0), key=lambda c: (c.date, c.row)
    )
    if not applied:
        return
    flow.heading(tr("Corrections"))
    flow.introduce(
        trn(len(applied), "{n} class was corrected by hand.", "{n} classes were corrected by hand.")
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
    flow.table(
        TextTable([tr("Date"), tr("Block"), tr("Class before"), tr("Class after")], rows, words=4)
    )
    if len(applied) > len(rows):
        flow.note(see_tables())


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
