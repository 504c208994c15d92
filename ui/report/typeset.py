"""Measuring text and breaking it into lines, so that a page is laid out before QGIS sees it."""

from __future__ import annotations

import re
from functools import cache

from qgis.PyQt.QtGui import QFont, QFontInfo, QFontMetricsF

from .page import ACCENT, GREY, MM_PER_INCH, Band, Label, Style, band_of, overlay

TITLE = Style(24, bold=True, colour=ACCENT)
HEADING = Style(15, bold=True, colour=ACCENT)
SUBHEADING = Style(11, bold=True)
SUBTITLE = Style(10.5, colour=GREY)
LEAD = Style(10.5)
BODY = Style(9.5)
CAPTION = Style(9, bold=True)
SMALL = Style(8)
NOTE = Style(7, colour=GREY)

POINT = MM_PER_INCH / 72
_MEASURED_AT = 200
"""Text is measured large, where hinting and rounding no longer count."""
_SLACK = 1.015
"""QGIS breaks a line again if it finds it a hair too long."""
_PIECES = re.compile(r"[^-_/]*[-_/]|[^-_/]+")
"""Where a word that is longer than a line is broken, if that is enough."""
_SPACES = re.compile(r"[ \x00-\x1f\u2028\u2029]+")


def plain_font(bold: bool = False) -> QFont:
    """Give Arial or what stands in for it, without the ligatures that a search would miss."""
    font = QFont(_family())
    font.setBold(bold)
    font.setStyleStrategy(QFont.StyleStrategy.PreferNoShaping)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def text_width(words: str, style: Style) -> float:
    """Give the width that a text needs to stay on one line."""
    font, scale = _large(style)
    return float(QFontMetricsF(font).horizontalAdvance(words)) * scale * _SLACK + 0.05


def text_height(label: Label) -> float:
    font, scale = _large(label.style)
    metrics = QFontMetricsF(font)
    line = max(metrics.lineSpacing(), metrics.height())
    return float(line * scale * (label.text.count("\n") + 1))


def wrap(words: str, style: Style, width: float, most_lines: int | None = None) -> Label:
    """Break a text into lines. One that would pass `most_lines` is set smaller, then shortened."""
    lines = _break(words, style, width)
    if most_lines is None or len(lines) <= most_lines:
        return Label("\n".join(lines), style)
    if style.points > BODY.points:
        return wrap(words, style.sized(style.points - 1), width, most_lines)
    # The last word is often what tells two long texts apart: a code, or a period.
    ending = "… " + words.split()[-1]
    ending = ending if text_width(ending, style) < 0.75 * width else "…"
    last = _break(lines[most_lines - 1], style, width - text_width(ending, style))[0]
    return Label("\n".join([*lines[: most_lines - 1], last + ending]), style)


def text(words: str, style: Style, width: float, most_lines: int | None = None) -> Band:
    """Set a paragraph."""
    if not words.strip():
        return Band()
    label = wrap(words, style, width, most_lines)
    return band_of(label, width, text_height(label))


def bullet(words: str, width: float, style: Style = BODY) -> Band:
    return overlay([text("•", style, 4), text(words, style, width - 4).moved(4)])


@cache
def _family() -> str:
    font = QFont("Arial")
    font.setStyleHint(QFont.StyleHint.SansSerif)
    return str(QFontInfo(font).family())


def _large(style: Style) -> tuple[QFont, float]:
    """Give the font to measure with, and the millimetres in one of its pixels."""
    font = plain_font(style.bold)
    font.setPixelSize(_MEASURED_AT)
    size = style.points * POINT
    # QGIS 3.22 rounds a label's size to a tenth of a millimetre.
    return font, max(size, round(size, 1)) / _MEASURED_AT


def _break(words: str, style: Style, width: float) -> list[str]:
    """Break at spaces alone, so that a code or a period stays whole unless it fills a line."""
    font, scale = _large(style)
    measure, room = QFontMetricsF(font).horizontalAdvance, width / scale / _SLACK
    lines = [""]
    for word in _SPACES.split(words.strip()):
        joined = f"{lines[-1]} {word}".lstrip(" ")
        if measure(joined) <= room:
            lines[-1] = joined
            continue
        if lines[-1]:
            lines.append("")
        for piece in _PIECES.findall(word):
            for part in [piece] if measure(piece) <= room else piece:
                if lines[-1] and measure(lines[-1] + part) > room:
                    lines.append("")
                lines[-1] += part
    return lines
