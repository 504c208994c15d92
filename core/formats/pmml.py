"""Reads a PMML file with Qt's streaming parser, which never opens another file or address."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from sys import intern

from qgis.PyQt.QtCore import QBuffer, QXmlStreamReader

from ..classes.model import Model
from ..classes.scoring.element import Element, too_large
from ..classes.scoring.grammar import CHILDREN, DESCRIPTIONS, may_hold
from ..common.errors import StudyError
from ..common.i18n import RESOURCES, number, tr
from ..common.progress import SILENT, Progress
from .reading import reading

MODELS = RESOURCES / "models"
DEFAULT_MODEL = MODELS / "composition.pmml"
GRAIN_MODEL = MODELS / "grain.pmml"
GEOPENSIM_MODEL = MODELS / "geopensim.pmml"
"""The default where there are streets and no buildings."""

MAX_MEGABYTES = 200
MAX_ELEMENTS = 2_000_000
DEEPEST_TREE = 50_000
DEEPEST_NESTING = 100
"""Of any elements but a tree's nodes, which alone are walked without recursion."""

_Token = QXmlStreamReader.TokenType


def read_model(path: str | Path = "", progress: Progress = SILENT) -> Model:
    """Read a classifier in PMML 3 or 4; with no path, the default model."""
    with reading(path or DEFAULT_MODEL, MAX_MEGABYTES) as file:
        root = _parse(file.read_bytes().lstrip(b" \t\r\n"), progress.part(0, 0.7))
        return Model(root, file.stem, progress.part(0.7, 1))


@cache
def own_model(path: Path) -> Model:
    """Read one of the plugin's own models, once."""
    return read_model(path)


def _parse(content: bytes, progress: Progress) -> Element:
    if content.count(b"<") - content.count(b"</") > MAX_ELEMENTS:
        raise too_large(tr("{count} XML elements", count=number(MAX_ELEMENTS)))
    source = QBuffer()  # Given the bytes themselves, Qt 6 would ignore their declared encoding.
    source.setData(content)
    source.open(QBuffer.OpenModeFlag.ReadOnly)
    reader = QXmlStreamReader(source)
    holder = Element("", {}, 0)
    # Each open element, with how many of those around it are not nodes of a tree.
    opened: list[tuple[Element, int]] = [(holder, 0)]
    texts: list[str] = []
    count = skipped = 0
    while not reader.atEnd():
        token = reader.readNext()
        if token == _Token.StartElement:
            count += 1
            if count % 256 == 0:
                progress.done(reader.characterOffset() / len(content))
            parent, nesting = opened[-1]
            if skipped or (reader.name() in DESCRIPTIONS and parent.tag not in ("", "row")):
                skipped += 1
            else:
                element = _element(reader, parent)
                parent.children.append(element)
                opened.append((element, nesting + (element.tag != "Node")))
            _check_depth(len(opened), opened[-1][1] + skipped)
        elif token == _Token.EndElement and skipped:
            skipped -= 1
        elif token == _Token.EndElement:
            opened.pop()[0].text = "".join(texts).strip()
            texts.clear()
        elif token == _Token.Characters and not skipped and opened[-1][0].tag not in CHILDREN:
            texts.append(reader.text())
        elif token == _Token.EntityReference or (
            token == _Token.DTD and reader.entityDeclarations()
        ):
            raise Element("ENTITY", {}, reader.lineNumber()).unsupported()
    if reader.hasError():
        raise _not_pmml(f"{reader.errorString()} ({reader.lineNumber()}:{reader.columnNumber()})")
    return holder.children[0]


def _element(reader: QXmlStreamReader, parent: Element) -> Element:
    attributes = {
        intern(attribute.name().removeprefix("x-")): intern(attribute.value())
        for attribute in reader.attributes()
    }
    element = Element(intern(reader.name()), attributes, reader.lineNumber())
    if parent.tag:
        if not may_hold(parent.tag, element.tag):
            raise element.unsupported()
    elif element.tag != "PMML":
        raise _not_pmml(element.tag[:200])
    elif not element["version"].strip().startswith(("3", "4")):
        raise _not_pmml(f"PMML {element['version'][:200]}")
    return element


def _check_depth(depth: int, nesting: int) -> None:
    if depth - nesting > DEEPEST_TREE + 1:
        raise too_large(tr("{count} levels in a tree", count=number(DEEPEST_TREE)))
    if nesting > DEEPEST_NESTING:
        raise too_large(tr("{count} nested XML elements", count=number(DEEPEST_NESTING)))


def _not_pmml(details: str) -> StudyError:
    return StudyError(
        tr("This is not a whole PMML 3 or 4 file."),
        tr("Export the model again as PMML 3 or 4."),
        details,
    )
