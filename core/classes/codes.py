"""Class codes as text."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, islice

MISSING = "-"
"""Stands in a sequence at a date when the ground had no block, or its block no class."""

_NO_CLASS = {"", MISSING, "–", "—", "null", "<null>", "nan", "#n/a"}
_INVISIBLE = dict.fromkeys(map(ord, "\x00\u200b\ufeff"))
_DOTTED = re.compile(r"[0-9](?:\.[0-9]){2,}\.?")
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


def unify_dates(columns: Sequence[Sequence[object]]) -> list[list[str | None]]:
    """Write each date's values as class codes, spelt alike at all dates.

    Codes such as 01 and 1, or Forêt and FORET, are one class too, unless some date holds both.
    """
    codes = iter(unify_codes(chain.from_iterable(columns)))
    dates = [list(islice(codes, len(column))) for column in columns]
    used = [{code for code in date if code} for date in dates]
    apart = {key for date in used for key, n in Counter(map(_loose_key, date)).items() if n > 1}
    every = sorted(set().union(*used), key=lambda code: (not code.isascii(), len(code), code))
    fullest = {_loose_key(code): code for code in every}
    spelling = {code: fullest[_loose_key(code)] for code in every if _loose_key(code) not in apart}
    return [[code and spelling.get(code, code) for code in date] for date in dates]


def code_key(code: object) -> str:
    """Give what all the spellings of one class have in common. CORINE's 112 is also 1.1.2."""
    key = (class_code(code) or "").replace(" ", "").casefold()
    return key.replace(".", "") if _DOTTED.fullmatch(key) else key


def code_order(code: str) -> tuple[str | int, ...]:
    """Give the key that sorts C2 before C10."""
    parts = re.split(r"([0-9]{1,18})", code)
    return (*(int(part) if index % 2 else part for index, part in enumerate(parts)), -1, code)


def listed(names: Sequence[str]) -> str:
    """Join codes or field names for a message, cutting a long list short."""
    return ", ".join(names[:_LISTED_AT_MOST]) + ("…" if len(names) > _LISTED_AT_MOST else "")


def _loose_key(code: str) -> str:
    """Drop what formats lose: accents, leading zeros, and the choice of a decimal mark."""
    letters = unicodedata.normalize("NFD", code_key(code).replace(",", "."))
    return re.sub(r"[\u0300-\u036f]|^0+(?=[0-9])", "", letters)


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
