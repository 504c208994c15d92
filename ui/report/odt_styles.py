"""An ODT report's named styles and its page, which the planner may change in a word processor."""

from __future__ import annotations

from dataclasses import replace

from .content import Voice
from .flow import VOICES
from .page import ACCENT, GREY, MARGIN, RULE, Paper, Style
from .typeset import BODY, CAPTION, HEADING, NOTE, SMALL, SUBHEADING, SUBTITLE, TITLE

_ODF = "urn:oasis:names:tc:opendocument:xmlns"
NAMESPACES = " ".join(
    (
        *(f'xmlns:{name}="{_ODF}:{name}:1.0"' for name in ("office", "style", "text", "table")),
        f'xmlns:draw="{_ODF}:drawing:1.0" xmlns:fo="{_ODF}:xsl-fo-compatible:1.0"',
        f'xmlns:svg="{_ODF}:svg-compatible:1.0" xmlns:xlink="http://www.w3.org/1999/xlink"',
        'office:version="1.2"',
    )
)
_KEEP = 'fo:keep-with-next="always"'
_RULED = f'{_KEEP} fo:border-bottom="0.4mm solid {ACCENT}" fo:padding-bottom="0.8mm"'
# A name, its letters, the millimetres above and below it, and what else it has.
_PARAGRAPHS = (
    ("Title", TITLE, 0, 1, ""),
    ("Subtitle", SUBTITLE.sized(14), 0, 2, ""),
    ("Byline", replace(BODY, colour=GREY), 0, 3, ""),
    ("Heading_20_1", HEADING, 4, 2.5, _RULED),
    ("Heading_20_2", SUBHEADING, 2, 1.5, _KEEP),
    *((voice.value, VOICES[voice], 0, 2, "") for voice in Voice),
    ("Caption", CAPTION, 1, 1, _KEEP),
    ("Figure", NOTE, 0, 1, ""),
    ("Key_20_figure", HEADING.sized(19), 0, 0, ""),
    ("Table_20_Contents", SMALL, 0, 0, ""),
    ("Table_20_Total", SMALL.weighted(True), 0, 0, ""),
    ("Table_20_Heading", Style(7.5, True, "#ffffff"), 0, 0, _KEEP),
    ("Footer", NOTE, 0, 0, f'fo:border-top="0.2mm solid {RULE}" fo:padding-top="0.8mm"'),
)
_OTHERS = (
    '<style:style style:name="Graphics" style:family="graphic"><style:graphic-properties'
    ' style:vertical-pos="top" style:vertical-rel="baseline"/></style:style>'
    '<style:style style:name="Logo" style:family="graphic"><style:graphic-properties'
    ' style:wrap="left" style:horizontal-pos="right" style:horizontal-rel="paragraph"'
    ' style:vertical-pos="top" style:vertical-rel="paragraph"/></style:style>'
    '<text:list-style style:name="Bullets">'
    '<text:list-level-style-bullet text:level="1" text:bullet-char="•">'
    '<style:list-level-properties text:min-label-width="4mm"/>'
    "</text:list-level-style-bullet></text:list-style>"
)


def styles_xml(paper: Paper, language: str, title: str, credit: str) -> str:
    """Write `styles.xml`. The footer's two texts are XML already."""
    width, height = paper.value
    return (
        f"<office:document-styles {NAMESPACES}><office:styles>"
        '<style:default-style style:family="paragraph">'
        '<style:paragraph-properties fo:orphans="2" fo:widows="2"/>'
        f'<style:text-properties fo:font-family="Arial" fo:language="{language}"'
        f' fo:country="{"FR" if language == "fr" else "GB"}"/></style:default-style>'
        f"{''.join(_paragraph_style(*each) for each in _PARAGRAPHS)}{_OTHERS}</office:styles>"
        '<office:automatic-styles><style:page-layout style:name="Page">'
        f'<style:page-layout-properties fo:page-width="{width}mm" fo:page-height="{height}mm"'
        f' fo:margin-left="{MARGIN}mm" fo:margin-right="{MARGIN}mm" fo:margin-top="{MARGIN}mm"'
        ' fo:margin-bottom="10mm"/><style:footer-style><style:header-footer-properties'
        ' fo:min-height="5mm" fo:margin-top="2mm"/></style:footer-style></style:page-layout>'
        "</office:automatic-styles><office:master-styles>"
        '<style:master-page style:name="Standard" style:page-layout-name="Page"><style:footer>'
        f'<text:p text:style-name="Footer">{title} · '
        '<text:page-number text:select-page="current">1</text:page-number>'
        f"<text:line-break/>{credit}</text:p></style:footer></style:master-page>"
        "</office:master-styles></office:document-styles>"
    )


def _paragraph_style(name: str, style: Style, above: float, below: float, more: str) -> str:
    level = f' style:default-outline-level="{name[-1]}"' if name.startswith("Heading") else ""
    return (
        f'<style:style style:name="{name}" style:display-name="{name.replace("_20_", " ")}"'
        f' style:family="paragraph"{level}><style:paragraph-properties fo:margin-top="{above}mm"'
        f' fo:margin-bottom="{below}mm" {more}/><style:text-properties fo:color="{style.colour}"'
        f' fo:font-size="{style.points}pt" fo:font-weight="{"bold" if style.bold else "normal"}"/>'
        "</style:style>"
    )
