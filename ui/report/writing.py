"""The final write. Any thread may ask for it, and the main one then makes each page in turn."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from qgis.core import (
    Qgis,
    QgsLayoutExporter,
    QgsLayoutRenderContext,
)
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QBuffer, QMarginsF, QSize, QSizeF
from qgis.PyQt.QtGui import QImage, QPageSize, QPainter, QPdfWriter

from ...core.common.errors import StudyError
from ...core.common.files import replacing_all, unwritable
from ...core.common.i18n import tr
from ...core.common.progress import SILENT, Progress
from ..threads import call_on_gui, spare_pool_thread
from .backdrops import names_layer
from .draft import Draft
from .layout import build_layout
from .maps import in_memory
from .page import Map, Page

_AS_TEXT = Qgis.TextRenderFormat.AlwaysText
_PDF_DPI = 300


def check_suffix(target: Path, suffixes: tuple[str, ...]) -> None:
    """Refuse a file name that says nothing, or the wrong thing, about its format."""
    if target.suffix.lower() not in suffixes:
        raise StudyError(
            tr("“{file}” is not a kind of file that can be written here.", file=target.name),
            tr("Give it a name that ends in {endings}.", endings=", ".join(suffixes)),
        )


def numbered_files(target: Path, count: int) -> list[Path]:
    """List the files that hold some pages. Frames are numbered, so that they sort in order."""
    if count == 1 or target.suffix.lower() == ".pdf":
        return [target]
    digits = max(2, len(str(count)))
    return [target.with_stem(f"{target.stem}_{n:0{digits}}") for n in range(1, count + 1)]


def write_pages(draft: Draft, target: Path, progress: Progress) -> None:
    """Write one PDF, or else a PNG or an SVG for each page, by the target's suffix."""
    suffix, progress = target.suffix.lower(), progress.part(0, 1, tr("Writing the pages"))
    with replacing_all(numbered_files(target, len(draft.pages))) as files:
        if suffix == ".pdf":
            files[0].write_bytes(pdf_of(draft, progress))
            return
        for page, file in progress.each(zip(draft.pages, files), len(files)):
            if suffix == ".png":
                file.write_bytes(png_of(draft, page, progress))
            elif not progress.result_of(call_on_gui(partial(_save_svg, draft, page, file))):
                raise unwritable(file, "")
        progress.done(1)


def page_image(draft: Draft, page: Page, progress: Progress = SILENT) -> QImage:
    """Render one page at the draft's resolution."""

    def render() -> QImage:
        with _exporter(draft, page) as exporter:
            image = exporter.renderPageToImage(0, QSize(), draft.dpi)
            return image.convertToFormat(QImage.Format.Format_RGB32)

    image = progress.result_of(call_on_gui(render))
    if image.isNull():
        raise MemoryError
    return image


def png_of(draft: Draft, page: Page, progress: Progress) -> bytes:
    content = QBuffer()  # Qt does not report a full disk.
    page_image(draft, page, progress).save(content, "PNG")
    return bytes(content.data().data())


def pdf_of(draft: Draft, progress: Progress) -> bytes:
    written: list[bytes] = []
    steps = _pdf_steps(draft, written)
    try:
        while (done := progress.result_of(call_on_gui(lambda: next(steps, None)))) is not None:
            progress.done(done)
    finally:
        call_on_gui(steps.close)
    return written[0]


def _pdf_steps(draft: Draft, written: list[bytes]) -> Generator[float, None, None]:
    """Yield the finished fraction after each page, where QGIS's own export could not pause."""
    content, first = QBuffer(), draft.pages[0]
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(content)
    pdf.setTitle(draft.title)
    pdf.setCreator("Urban Fabric Evolution")
    pdf.setResolution(_PDF_DPI)
    size = QSizeF(first.width, first.height)
    pdf.setPageSize(QPageSize(size, QPageSize.Unit.Millimeter))
    pdf.setPageMargins(QMarginsF())
    painter = QPainter(pdf)
    try:
        for index, page in enumerate(draft.pages):
            if index:
                pdf.newPage()
            with _exporter(draft, page) as exporter:
                context = exporter.layout().renderContext()
                context.setDpi(_PDF_DPI)
                context.setFlag(QgsLayoutRenderContext.Flag.FlagForceVectorOutput)
                exporter.renderPage(painter, 0)
            yield (index + 1) / len(draft.pages)
    finally:
        painter.end()
    written.append(content.data().data())


def _save_svg(draft: Draft, page: Page, file: Path) -> bool:
    settings = QgsLayoutExporter.SvgExportSettings()
    settings.dpi = draft.dpi
    settings.forceVectorOutput = True
    settings.exportMetadata = False
    settings.textRenderFormat = _AS_TEXT
    with _exporter(draft, page) as exporter:
        result = exporter.exportToSvg(str(file), settings)
    is_done = result == QgsLayoutExporter.ExportResult.Success
    # QGIS reports success even if a full disk has cut the file short.
    return is_done and file.read_bytes().rstrip().endswith(b"</svg>")


@contextmanager
def _exporter(draft: Draft, page: Page) -> Iterator[QgsLayoutExporter]:
    study, maps = draft.study, [i.content for i in page.items if isinstance(i.content, Map)]
    own = {
        shown: [in_memory(study, layer, shown) for layer in reversed(shown.layers)]
        for shown in maps
        if shown not in draft.images
    }
    names = names_layer(draft.backdrop) if maps else None
    layout = build_layout(draft, [page], own.__getitem__, names)
    layout.renderContext().setTextRenderFormat(_AS_TEXT)
    layout.renderContext().setFlag(QgsLayoutRenderContext.Flag.FlagLosslessImageRendering)
    try:
        with spare_pool_thread():
            yield QgsLayoutExporter(layout)
    finally:
        sip.delete(layout)
