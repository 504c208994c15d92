"""A report as an OpenDocument text.

Qt's ODF writer has no headings, named styles, page size or footer, so the XML is written here.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import singledispatchmethod
from html import escape
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from qgis.PyQt.QtGui import QColor

from ...core.common.progress import SILENT
from .content import Bullets, Columns, Cover, Element, Figure, Heading, Paragraph, Tiles
from .flow import GUTTER, logo_size
from .grids import TextTable, set_table
from .odt_styles import NAMESPACES, styles_xml
from .page import MARGIN, TINT, Label, Paper

Pictures = Mapping[Figure, tuple[bytes, float, float]]
"""Each figure's PNG, with its size in millimetres."""

_TYPE = "application/vnd.oasis.opendocument.text"
_START = '<?xml version="1.0" encoding="UTF-8"?>\n'
_NOT_IN_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_SHORT_TABLE = 15
"""In rows: such a table stays on one page."""
_SHRINK = 0.92
"""Of a map that fills its page, since a word processor sets the text above it more loosely."""


def odt_of(
    elements: Sequence[Element],
    pictures: Pictures,
    footer: tuple[str, str],
    paper: Paper,
    language: str,
) -> bytes:
    body = _Body(pictures, paper.value[0] - 2 * MARGIN)
    text = "".join(map(body.write, elements))
    content = (
        f"<office:document-content {NAMESPACES}>"
        f"<office:automatic-styles>{''.join(body.styles.values())}</office:automatic-styles>"
        f"<office:body><office:text>{text}</office:text></office:body></office:document-content>"
    )
    parts = {
        "content.xml": content,
        "styles.xml": styles_xml(paper, language, *map(_plain, footer)),
    }
    kinds = {
        "/": _TYPE,
        **dict.fromkeys(parts, "text/xml"),
        **dict.fromkeys(body.files, "image/png"),
    }
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{name}" manifest:media-type="{kind}"'
        + (' manifest:version="1.2"/>' if name == "/" else "/>")
        for name, kind in kinds.items()
    )
    parts["META-INF/manifest.xml"] = (
        '<manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0"'
        f' manifest:version="1.2">{entries}</manifest:manifest>'
    )
    written = BytesIO()
    with ZipFile(written, "w", ZIP_STORED) as archive:
        archive.writestr("mimetype", _TYPE)
        for name, xml in parts.items():
            archive.writestr(name, _START + xml, ZIP_DEFLATED)
        for name, picture in body.files.items():
            archive.writestr(name, picture)
    return written.getvalue()


class _Body:
    """Writes elements as XML, and gathers the pictures and the styles that they need."""

    def __init__(self, pictures: Pictures, width: float) -> None:
        self.files: dict[str, bytes] = {}
        self.styles: dict[str, str] = {}
        self._pictures, self._width = pictures, width
        self._tables = 0

    @singledispatchmethod
    def write(self, element: object) -> str:
        raise NotImplementedError

    @write.register
    def _cover(self, cover: Cover) -> str:
        size = logo_size(cover.logo)
        logo = self._frame(cover.logo, *size, "Logo", is_logo=True) if size else ""
        head = _paragraph("Title", logo + _plain(cover.title)) + _paragraph(
            "Subtitle", _plain(cover.subtitle)
        )
        return head + (_paragraph("Byline", _plain(cover.byline)) if cover.byline else "")

    @write.register
    def _heading(self, heading: Heading) -> str:
        style = f"Heading_20_{heading.level}"
        if heading.new_page:
            style = self._style("paragraph", 'fo:break-before="page"', style)
        words = self._chip(heading.colour) + _plain(heading.text)
        kind = f'text:style-name="{style}" text:outline-level="{heading.level}"'
        return f"<text:h {kind}>{words}</text:h>"

    @write.register
    def _text(self, paragraph: Paragraph) -> str:
        style = paragraph.voice.value
        if paragraph.introduces:
            style = self._style("paragraph", 'fo:keep-with-next="always"', style)
        return _paragraph(style, _plain(paragraph.text))

    @write.register
    def _bullets(self, bullets: Bullets) -> str:
        items = (_paragraph("Text_20_body", _plain(line)) for line in bullets.lines)
        listed = "".join(f"<text:list-item>{item}</text:list-item>" for item in items)
        return f'<text:list text:style-name="Bullets">{listed}</text:list>'

    @write.register
    def _tiles(self, tiles: Tiles) -> str:
        cells = [
            self._cell(
                _paragraph("Key_20_figure", _plain(value))
                + _paragraph("Table_20_Contents", _plain(what)),
                TINT,
                2,
            )
            for value, what in tiles.figures
        ]
        return self._grid([self._width / len(cells)] * len(cells), "", [cells])

    @write.register
    def _figure(self, figure: Figure) -> str:
        if figure not in self._pictures:
            return ""
        picture, width, height = self._pictures[figure]
        scale = (width - 1) / width * (_SHRINK if figure.heights[0] else 1)
        frame = self._frame(picture, width * scale, height * scale, figure.title)
        caption = _paragraph("Caption", _plain(figure.caption)) if figure.caption else ""
        return caption + _paragraph("Figure", frame)

    @write.register
    def _columns(self, columns: Columns) -> str:
        sides = ("".join(map(self.write, side)) for side in (columns.left, columns.right))
        cells = [
            self._cell(side or _paragraph("Figure", ""), "", 0, gutter)
            for side, gutter in zip(sides, (GUTTER, 0))
        ]
        first = columns.split * (self._width - GUTTER) + GUTTER
        return self._grid([first, self._width - first], "", [cells])

    @write.register
    def _table(self, table: TextTable) -> str:
        written = []
        for widths, lines in set_table(table, self._width, SILENT):
            head, *rows = (
                [
                    self._cell(self._cell_text(cell.label, line is lines[0]), cell.tint, 0.7)
                    for cell in line.cells
                ]
                for line in lines
            )
            header = f"<table:table-header-rows>{self._row(head)}</table:table-header-rows>"
            written.append(self._grid(widths, header, rows))
        return _paragraph("Figure", "").join(written)

    def _cell_text(self, label: Label, is_head: bool) -> str:
        style = (
            "Table_20_Heading"
            if is_head
            else "Table_20_Total"
            if label.style.bold
            else "Table_20_Contents"
        )
        if label.style.align == "right":
            style = self._style("paragraph", 'fo:text-align="end"', style)
        return _paragraph(style, _plain(label.text))

    def _grid(self, widths: Sequence[float], header: str, rows: Sequence[Sequence[str]]) -> str:
        self._tables += 1
        whole = f'style:width="{sum(widths):.1f}mm" table:align="left" fo:margin-bottom="3mm"'
        whole += f' style:may-break-between-rows="{str(len(rows) > _SHORT_TABLE).lower()}"'
        styles = (
            self._style("table-column", f'style:column-width="{each:.1f}mm"') for each in widths
        )
        columns = "".join(f'<table:table-column table:style-name="{style}"/>' for style in styles)
        return (
            f'<table:table table:name="Table{self._tables}" '
            f'table:style-name="{self._style("table", whole)}">'
            f"{columns}{header}{''.join(map(self._row, rows))}</table:table>"
        )

    def _row(self, cells: Sequence[str]) -> str:
        style = self._style("table-row", 'fo:keep-together="always"')
        return f'<table:table-row table:style-name="{style}">{"".join(cells)}</table:table-row>'

    def _cell(self, content: str, tint: str, padding: float, gutter: float = 0) -> str:
        colour = QColor(tint).name() if tint else "transparent"
        pads = {"left": padding, "top": padding, "bottom": padding, "right": padding + gutter}
        around = " ".join(f'fo:padding-{side}="{size}mm"' for side, size in pads.items())
        style = self._style(
            "table-cell",
            f'fo:background-color="{colour}" {around} fo:border="none"',
        )
        return f'<table:table-cell table:style-name="{style}">{content}</table:table-cell>'

    def _chip(self, colour: str) -> str:
        if not colour:
            return ""
        style = self._style("text", f'fo:color="{QColor(colour).name()}"')
        return f'<text:span text:style-name="{style}">■</text:span> '

    def _frame(
        self, picture: bytes, width: float, height: float, title: str, is_logo: bool = False
    ) -> str:
        number = len(self.files) + 1
        name = f"Pictures/{number}.png"
        self.files[name] = picture
        style, anchor = ("Logo", "paragraph") if is_logo else ("Graphics", "as-char")
        return (
            f'<draw:frame draw:name="Picture{number}" draw:style-name="{style}" '
            f'text:anchor-type="{anchor}"'
            f' svg:width="{width:.1f}mm" svg:height="{height:.1f}mm">'
            f'<draw:image xlink:href="{name}" xlink:type="simple" xlink:show="embed" '
            'xlink:actuate="onLoad"/>'
            f"<svg:title>{_plain(title)}</svg:title></draw:frame>"
        )

    def _style(self, family: str, properties: str, parent: str = "") -> str:
        """Name an automatic style, which is declared once."""
        inherits = f' style:parent-style-name="{parent}"' if parent else ""
        rest = f'style:family="{family}"{inherits}><style:{family}-properties {properties}/>'
        self.styles.setdefault(
            rest, f'<style:style style:name="A{len(self.styles)}" {rest}</style:style>'
        )
        return f"A{list(self.styles).index(rest)}"


def _paragraph(style: str, content: str) -> str:
    return f'<text:p text:style-name="{style}">{content}</text:p>'


def _plain(words: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", words))
