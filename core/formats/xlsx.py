"""Writes a workbook row by row.

OGR's writer holds the whole workbook until it is closed, then saves it in one step that cannot be
cancelled and whose failure, such as a full disk, QGIS does not report.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from io import TextIOWrapper
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Union
from zipfile import ZIP_DEFLATED, ZipFile

from .cells import address

Cell = Union[str, int, float, None]

MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384

_LONGEST_TEXT = 32_767
_MEASURED_ROWS, _NARROWEST, _WIDEST = 200, 8, 60
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

_START = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPES = "application/vnd.openxmlformats"

# Styles 1 and 2 are text, which stays so when it is edited; 2 is bold, for the header.
_STYLES = (
    f'<styleSheet xmlns="{_MAIN}"><fonts count="2">'
    '<font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>'
    '<cellXfs count="3"><xf xfId="0"/><xf xfId="0" quotePrefix="1"/>'
    '<xf xfId="0" fontId="1" applyFont="1" quotePrefix="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>"
)
_FROZEN_HEADER = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    "</sheetView></sheetViews>"
)


def write_workbook(sheets: Mapping[str, Iterable[list[Cell]]], path: Path) -> None:
    """Write a sheet under each name. Its first row is the header."""
    files = [f"worksheets/sheet{index + 1}.xml" for index in range(len(sheets))]
    parts = {**dict.fromkeys(files, "worksheet"), "styles.xml": "styles"}
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:

        def write(name: str, pieces: Iterable[str]) -> None:
            with TextIOWrapper(archive.open(name, "w"), encoding="utf-8", newline="") as member:
                member.writelines(chain([_START], pieces))

        write("[Content_Types].xml", _content_types({"workbook.xml": "sheet.main", **parts}))
        write("_rels/.rels", _relations({"xl/workbook.xml": "officeDocument"}))
        write("xl/_rels/workbook.xml.rels", _relations(parts))
        write("xl/workbook.xml", _workbook(sheets))
        write("xl/styles.xml", [_STYLES])
        for file, rows in zip(files, sheets.values()):
            write(f"xl/{file}", _worksheet(iter(rows)))


def _content_types(parts: Mapping[str, str]) -> Iterator[str]:
    yield f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    yield f'<Default Extension="rels" ContentType="{_TYPES}-package.relationships+xml"/>'
    yield '<Default Extension="xml" ContentType="application/xml"/>'
    for file, kind in parts.items():
        content = f"{_TYPES}-officedocument.spreadsheetml.{kind}+xml"
        yield f'<Override PartName="/xl/{file}" ContentType="{content}"/>'
    yield "</Types>"


def _relations(parts: Mapping[str, str]) -> Iterator[str]:
    yield f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    for index, (file, kind) in enumerate(parts.items(), 1):
        yield f'<Relationship Id="rId{index}" Type="{_RELATIONS}/{kind}" Target="{file}"/>'
    yield "</Relationships>"


def _workbook(names: Iterable[str]) -> Iterator[str]:
    yield f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}">'
    yield "<bookViews><workbookView/></bookViews><sheets>"
    for index, name in enumerate(names, 1):
        yield f'<sheet name="{_escaped(name)}" sheetId="{index}" r:id="rId{index}"/>'
    yield "</sheets></workbook>"


def _worksheet(rows: Iterator[list[Cell]]) -> Iterator[str]:
    first = list(islice(rows, _MEASURED_ROWS))
    yield f'<worksheet xmlns="{_MAIN}">{_FROZEN_HEADER}<cols>'
    for index, cells in enumerate(zip_longest(*first), 1):
        longest = max(len(cell) if isinstance(cell, str) else _NARROWEST for cell in cells)
        width = min(max(longest, _NARROWEST) + 3, _WIDEST)
        yield f'<col min="{index}" max="{index}" width="{width}" customWidth="1"/>'
    yield "</cols><sheetData>"
    letters = [address(0, column)[:-1] for column in range(len(first[0]))]
    for index, row in enumerate(chain(first, rows), 1):
        style = 2 if index == 1 else 1
        written = (_cell(f"{letter}{index}", cell, style) for letter, cell in zip(letters, row))
        yield f'<row r="{index}">{"".join(written)}</row>'
    yield "</sheetData></worksheet>"


def _cell(place: str, cell: Cell, text_style: int) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return f'<c r="{place}"><v>{cell}</v></c>'
    text = f'<t xml:space="preserve">{_escaped(cell[:_LONGEST_TEXT])}</t>'
    return f'<c r="{place}" s="{text_style}" t="inlineStr"><is>{text}</is></c>'


def _escaped(text: str) -> str:
    return escape(_NOT_IN_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text))
