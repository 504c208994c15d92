"""A classifier read from PMML, and the matching of its fields to ours."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Floats
from ..common.errors import StudyError
from ..common.i18n import tr, trn
from ..common.progress import SILENT, Progress
from .codes import class_code
from .scoring.columns import TEXT, Column, as_text
from .scoring.element import Element
from .scoring.models import compile_document, first_model
from .scoring.scope import Rows
from .scoring.scores import Scores

_BATCH_ROWS = 32_768
_SHAPEFILE_NAME_LENGTH = 10


class Model:
    """Gives a class to each row of a table. It keeps no state, so threads may share it."""

    def __init__(self, root: Element, name: str, progress: Progress = SILENT) -> None:
        with _guarded():
            self._document, self._score = compile_document(root, progress)
        inputs = self._document.inputs
        self.name = first_model(root).get("modelName") or name
        self.fields = tuple(field for field in self._document.data_fields if field in inputs)
        """The inputs that it needs: those that it declares but never uses are left out."""
        self.numeric_fields = frozenset(
            field for field in inputs if inputs[field] not in (TEXT, "boolean")
        )
        self.classes = tuple(map(class_code, self._document.classes))

    def predict(
        self, columns: Mapping[str, ArrayLike], progress: Progress = SILENT
    ) -> list[str | None]:
        """Give each row's class code, or None where the model gives none.

        `columns` holds each of `fields`, as numbers or text, with NaN or None where missing.
        """
        codes = (*self.classes, None)
        classes: list[str | None] = []
        for rows in self._batches(columns, progress):
            values = self._scores(rows).values
            chosen = np.where(np.isnan(values) | rows.invalid, -1, values).astype(int)
            classes.extend(codes[index] for index in chosen.tolist())
        return classes

    def probabilities(self, columns: Mapping[str, ArrayLike]) -> Floats:
        """Give each row's probability for each of `classes`, NaN where the model gives none."""
        tables = [np.zeros((0, len(self.classes)))]
        for rows in self._batches(columns, SILENT):
            with _guarded():
                shares = self._scores(rows).shares()
            tables.append(np.where(rows.invalid[:, None], np.nan, shares))
        return np.concatenate(tables)

    def _batches(self, columns: Mapping[str, ArrayLike], progress: Progress) -> Iterator[Rows]:
        arrays = {name: np.asarray(columns[name]) for name in self.fields or columns}
        count = max(map(len, arrays.values()), default=0)
        for start in range(0, count, _BATCH_ROWS):
            progress.done(start / count)
            end = min(start + _BATCH_ROWS, count)
            inputs = {name: _column(arrays[name][start:end]) for name in self.fields}
            yield Rows(inputs, end - start, progress)

    def _scores(self, rows: Rows) -> Scores:
        with _guarded():
            for field in self._document.fields:
                field.compute(rows)
            rows.faults = None  # They count only where the model comes to use a field.
            scores = self._score(rows)
            if rows.faults is not None:
                rows.invalid |= rows.faults
            return scores


def match_fields(
    model: Model, available_names: Iterable[str], chosen: Mapping[str, str]
) -> dict[str, str]:
    """Find the name that feeds each of a model's fields: the one chosen, or else its own.

    Case and punctuation do not count, and a name may be cut short as a shapefile cuts it.
    """
    available = list(available_names)
    choices = {_key(field): name for field, name in chosen.items() if name}
    wanted = {field: chosen.get(field) or choices.get(_key(field), field) for field in model.fields}
    found = {field: _find(name, available, wanted.values()) for field, name in wanted.items()}
    if unmatched := [wanted[field] for field in wanted if not found[field]]:
        raise StudyError(
            trn(
                len(unmatched),
                "The model needs the field {fields}, which is not there.",
                "The model needs {n} fields that are not there: {fields}.",
                fields=", ".join(unmatched),
            ),
            tr("Match the model's fields to those that are there, or choose another model."),
            tr("Available: {fields}.", fields=", ".join(available)),
        )
    return found


def _find(name: str, available: list[str], all_wanted: Iterable[str]) -> str:
    if name in available:
        return name
    matches = [other for other in available if _key(other) == _key(name)]
    short = name[:_SHAPEFILE_NAME_LENGTH].casefold()
    if not matches and sum(other.casefold().startswith(short) for other in all_wanted) == 1:
        matches = [other for other in available if other.casefold() == short]
    return matches[0] if len(matches) == 1 else ""


def _key(name: str) -> str:
    return re.sub(r"[\s._-]+", "", name).casefold()


def _column(values: Column) -> Column:
    if values.dtype.kind in "fiub":
        return values.astype(float)
    return np.array([as_text(value) for value in values.tolist()])


@contextmanager
def _guarded() -> Iterator[None]:
    """Let NaN and infinity through in silence, and explain definitions that never end."""
    try:
        with np.errstate(all="ignore"):
            yield
    except RecursionError:
        raise StudyError(
            tr("The model's fields or functions refer to one another too deeply."),
            tr("Export the model again as PMML 3 or 4."),
        ) from None
