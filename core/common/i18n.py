"""English and French text. A report may be in another language than the interface."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

RESOURCES = Path(__file__).resolve().parents[2] / "resources"
LANGUAGES = {"en": "English", "fr": "Français"}

_interface = {"language": "en"}
_override: ContextVar[str] = ContextVar("language", default="")


def set_interface_language(locale: str) -> None:
    """Follow a locale such as `fr_CH`; English stands in for any that we lack."""
    _interface["language"] = locale[:2] if locale[:2] in LANGUAGES else "en"


def language() -> str:
    """Give the code of the language being written."""
    return _override.get() or _interface["language"]


@contextmanager
def writing_in(code: str) -> Iterator[None]:
    """Write in another language, in this thread alone."""
    token = _override.set(code)
    try:
        yield
    finally:
        _override.reset(token)


def tr(text: str, /, **values: object) -> str:
    """Translate a text and fill its `{placeholders}`."""
    return _catalogue(language()).get(text, text).format(**values)


def trn(count: int, one: str, many: str, /, **values: object) -> str:
    """Translate the singular or the plural, with the count as `{n}`."""
    singular = count == 1 or (count == 0 and language() == "fr")
    return tr(one if singular else many, n=number(count), **values)


def tr_noop(text: str) -> str:
    """Mark a constant's text for the catalogue; `tr` translates it where it is shown."""
    return text


def number(value: float, decimals: int = 0) -> str:
    """Write a number as the language does: 1,280.5 or 1 280,5."""
    text = f"{value:,.{decimals}f}"
    return text.translate({44: "\u00a0", 46: ","}) if language() == "fr" else text


def percent(share: float) -> str:
    """Write a share so that a small one never reads as none, nor a large one as all."""
    value = 100 * share
    if 0 < value < 0.1:
        figure = "<" + number(0.1, 1)
    elif 99.9 < value < 100 - 1e-9:
        figure = ">" + number(99.9, 1)
    else:
        figure = number(value, 1 if 0 < value < 9.95 or 99 < value <= 99.9 else 0)
    return figure + ("\u00a0%" if language() == "fr" else "%")


def hectares(value: float) -> str:
    """Write an area with its unit, and with decimals only where they matter."""
    if 0 < value < 0.005:
        return "<" + hectares(0.01)
    return number(value, 0 if value >= 100 or value == 0 else 1 if value >= 1 else 2) + "\u00a0ha"


@cache
def _catalogue(code: str) -> dict[str, str]:
    files = sorted((RESOURCES / "translations" / code).glob("*.json"))
    return {key: text for file in files for key, text in json.loads(file.read_bytes()).items()}
