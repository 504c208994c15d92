"""All the layers of a study, read once each, and the digest of what they hold."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem

from ..common.progress import Progress
from .building_fields import building_fields
from .choices import BlockSettings, Role
from .cleaning import cleaned
from .crs import wkt_of
from .memory import check_fits
from .placing import box_around, check_placed
from .plan import READY_MADE
from .reading import Layer, number_fields, read_layer
from .snapshot import Snapshot
from .sources.openstreetmap import with_tags

_METHOD = b"4"
"""Changes whenever the same inputs would give other blocks, so that saved ones are not kept."""


def read_inputs(
    snapshots: Sequence[Snapshot], dates: Sequence[int], progress: Progress
) -> list[Layer]:
    """Read the layers that serve at the study's dates, in an order that is not the user's."""
    used = [
        each
        for each in snapshots
        if each.choice.role is Role.AREA or not dates or each.choice.date in (None, *dates)
    ]
    used.sort(key=lambda each: (each.choice.role, repr(replace(each.choice, layer_id=""))))
    check_placed(used)
    fields = shared_numbers(used)
    marks = np.cumsum([0, *(max(each.count, 1) for each in used)])
    areas = [read_layer(s, [], None, progress.quiet()) for s in used if s.choice.role is Role.AREA]
    read = {_source(area.snapshot): area for area in areas}
    boxes = {each: box_around(areas, each) for each in used if _source(each) not in read}
    check_fits({_source(each): each for each, box in boxes.items() if box is None}.values())
    for snapshot, start, end in zip(used, marks / marks[-1], marks[1:] / marks[-1]):
        if (source := _source(snapshot)) not in read:
            columns = [name for s in used if _source(s) == source for name in _columns(s, fields)]
            read[source] = read_layer(snapshot, columns, boxes[snapshot], progress.part(start, end))
    return [replace(read[_source(each)], snapshot=each) for each in used]


def clean_inputs(
    layers: list[Layer], crs: QgsCoordinateReferenceSystem, progress: Progress
) -> None:
    """Replace each layer by its cleaned self, so that only one is ever held twice."""
    done: dict[tuple, Layer] = {}
    for index in progress.each(range(len(layers)), len(layers)):
        snapshot = layers[index].snapshot
        if first := done.get(_source(snapshot)):
            layers[index] = replace(first, snapshot=snapshot, findings=())
        else:
            layers[index] = done[_source(snapshot)] = cleaned(layers[index], crs, progress.quiet())


def digest_of(layers: Sequence[Layer], settings: BlockSettings, progress: Progress) -> str:
    """Sum up all that the blocks depend on. Layer ids differ from one project to the next."""
    digest = hashlib.sha256(_METHOD + repr(replace(settings, layers=())).encode())
    digest.update(repr(is_one_table([layer.snapshot for layer in layers])).encode())
    for layer in layers:
        snapshot, parts = layer.snapshot, layer.parts
        operations = sorted(snapshot.transform_context.coordinateOperations().items())
        said = replace(layer.choice, layer_id="", credit=""), wkt_of(snapshot.crs), operations
        digest.update(repr((said, len(layer.ids), len(parts.points))).encode())
        for array in (parts.points, parts.rings, layer.rows, layer.closed, *layer.dropped.values()):
            progress.check()
            digest.update(np.ascontiguousarray(array).data)
        for name, column in layer.columns.items():
            progress.check()
            digest.update(repr((name, column)).encode(errors="replace"))
    return digest.hexdigest()


def is_one_table(snapshots: Sequence[Snapshot]) -> bool:
    """Tell whether the classes of all dates are columns of one layer."""
    labelled = [each for each in snapshots if each.choice.role is Role.LABELLED]
    dated = all(each.choice.date is not None for each in labelled)
    return dated and len(labelled) > 1 and len(set(map(_source, labelled))) == 1


def shared_numbers(snapshots: Sequence[Snapshot]) -> list[str]:
    """List the numeric fields that the ready-made blocks have at every date, in lower case."""
    given = [set(number_fields(each)) for each in snapshots if each.choice.role in READY_MADE]
    networks = any(each.choice.role is Role.NETWORK for each in snapshots)
    if not given or networks or is_one_table(snapshots):
        return []
    return sorted(set.intersection(*given))


def _source(snapshot: Snapshot) -> tuple:
    """Equal for the uses of a layer that take the same features."""
    choice = snapshot.choice
    return snapshot.layer_id, choice.role, choice.leave_out, choice.tunnels, choice.selected_only


def _columns(snapshot: Snapshot, numbers: Sequence[str]) -> list[str]:
    choice, own = snapshot.choice, number_fields(snapshot)
    dating = (choice.start_field, choice.end_field) if choice.date is None else ()
    named: tuple[str, ...] = (*dating, choice.class_field, choice.value_field, choice.key_field)
    if choice.role is Role.BUILDINGS:
        named += tuple(building_fields(with_tags(snapshot.fields.names()), choice))
    return [*filter(None, named), *(own[name] for name in numbers if name in own)]
