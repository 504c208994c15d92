"""Class codes as text."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

MISSING = "-"
"""Stands in a sequence at a date when the ground had no block, or its block no class."""

_NO_CLASS = {"", MISSING, "–", "—", "null", "<null>", "nan", "#n/a"}
_INVISIBLE = dict.fromkeys(map(ord, "\x00\u200b\ufeff"))
_LISTED_AT_MOST = 12


def class_code(value: object) -> str | None:
    """Write a field's value as a class code, or give None where it names no class.

    112, 112.0 and "112.0" are one class, and " c3" is C3. Since `>` parts the dates of a
    sequence, it becomes `›` inside a code.
    """
    return None if value is None else _tidy(str(value))


def unify_codes(values: Iterable[object]) -> list[str | None]:
    """Write values as class codes, with one spelling for those that differ by case or spaces.

    A spelling in mixed case wins, then the commonest, so that order plays no part.
    """
    codes = [class_code(value) for value in values]
    counts = Counter(filter(None, codes))
    worst_first = sorted(
        counts, key=lambda code: (code.lower() != code != code.upper(), counts[code], code)
    )
    best = {code_key(code): code for code in worst_first}
    spelling = {code: best[code_key(code)] for code in counts}
    return [code and spelling[code] for code in codes]


def code_key(code: object) -> str:
    """Give what all the spellings of one class have in common."""
    return (class_code(code) or "").replace(" ", "").casefold()


def code_order(code: str) -> tuple[str | int, ...]:
    """Give the key that sorts C2 before C10."""
    parts = re.split(r"([0-9]{1,18})", code)
    return (*(int(part) if index % 2 else part for index, part in enumerate(parts)), -1, code)


def listed(names: Sequence[str]) -> str:
    """Join codes or field names for a message, cutting a long list short."""
    return ", ".join(names[:_LISTED_AT_MOST]) + ("…" if len(names) > _LISTED_AT_MOST else "")


@lru_cache(maxsize=4096)
def _tidy(text: str) -> str | None:
    text = " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())
    if text.casefold() in _NO_CLASS:
        return None
    if whole := re.fullmatch(r"(-?[0-9]+)(?:\.0+|,00?)", text):
        return whole[1]
    if fabric := re.fullmatch(r"[cC] ?([0-9]+)", text):
        return "C" + fabric[1]
    return text.replace(">", "›")
