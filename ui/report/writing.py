"""The final write, which QGIS's layouts do on the main thread.

Writers yield the finished fraction after each page, so that their caller can let the interface
breathe. Closing one early leaves no file.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

from qgis.core import (
    Qgis,
    QgsLayoutExporter,
    QgsLayoutRenderContext,
    QgsVectorLayer,
)
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QBuffer, QMarginsF, QSize, QSizeF
from qgis.PyQt.QtGui import QImage, QPageSize, QPainter, QPdfWriter

from ...core.common.errors import StudyError
from ...core.common.files import replacing, replacing_all, unwritable
from ...core.common.i18n import tr
from ...core.common.progress import Progress
from ..threads import call_on_gui, spare_pool_thread
from .draft import Draft
from .layout import build_layout
from .maps import layer_of, renderer_of
from .page import Map, Page

Steps = Generator[float, None, None]

_AS_TEXT = Qgis.TextRenderFormat.AlwaysText
_PDF_DPI = 300


def check_suffix(target: Path, suffixes: tuple[str, ...]) -> None:
    """Refuse a file name that says nothing, or the wrong thing, about its format."""
    if target.suffix.lower() not in suffixes:
        raise StudyError(
            tr("“{file}” is not a kind of file that can be written here.", file=target.name),
            tr("Give it a name that ends in {endings}.", endings=", ".join(suffixes)),
        )


def write(draft: Draft, target: Path) -> Steps:
    """Write one PDF, or else a PNG or an SVG for each page, by the target's suffix."""
    suffix = target.suffix.lower()
    if suffix == ".pdf":
        yield from _write_pdf(draft, target)
        return
    files, save = files_of(draft, target), _save_svg if suffix == ".svg" else _save_png
    with replacing_all(files) as drafts:
        for index, (page, file) in enumerate(zip(draft.pages, drafts), 1):
            if not save(draft, page, file):
                raise unwritable(file, "")
            yield index / len(files)


def files_of(draft: Draft, target: Path) -> list[Path]:
    """List the files that `write` makes. Frames are numbered, so that they sort in order."""
    count = len(draft.pages)
    if count == 1 or target.suffix.lower() == ".pdf":
        return [target]
    digits = max(2, len(str(count)))
    return [target.with_stem(f"{target.stem}_{n:0{digits}}") for n in range(1, count + 1)]


def write_now(draft: Draft, target: Path, progress: Progress) -> None:
    """Write every page before returning. A worker has the main thread make them, one at a time."""
    progress, steps = progress.part(0, 1, tr("Writing the pages")), write(draft, target)
    try:
        while (fraction := progress.result_of(call_on_gui(lambda: next(steps, None)))) is not None:
            progress.done(fraction)
    finally:
        call_on_gui(steps.close)


def page_image(draft: Draft, page: Page) -> QImage:
    """Render one page at the draft's resolution. The image is null if memory ran short."""
    with _exporter(draft, page) as exporter:
        return exporter.renderPageToImage(0, QSize(), draft.dpi)


def _write_pdf(draft: Draft, target: Path) -> Steps:
    # QGIS's own export cannot pause between pages, and Qt does not report a full disk.
    content, first = QBuffer(), draft.pages[0]
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(content)
    pdf.setTitle(draft.title)
    pdf.setCreator("Urban Fabric Evolution")
    pdf.setResolution(_PDF_DPI)
    pdf.setPageSize(QPageSize(QSizeF(first.width, first.height), QPageSize.Unit.Millimeter))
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
    with replacing(target) as file:
        file.write_bytes(content.data().data())


def _save_png(draft: Draft, page: Page, file: Path) -> bool:
    with spare_pool_thread():
        image = page_image(draft, page).convertToFormat(QImage.Format.Format_RGB32)
    content = QBuffer()  # Qt does not report a full disk.
    return bool(image.save(content, "PNG") and file.write_bytes(content.data().data()))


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
    layers: list[QgsVectorLayer] = []

    def blocks(shown: Map) -> QgsVectorLayer:
        layers.append(layer_of(draft.study, shown.survey))
        layers[-1].setRenderer(renderer_of(draft.study, shown))
        return layers[-1]

    layout = build_layout(draft, [page], blocks)
    layout.renderContext().setTextRenderFormat(_AS_TEXT)
    layout.renderContext().setFlag(QgsLayoutRenderContext.Flag.FlagLosslessImageRendering)
    try:
        with spare_pool_thread():
            yield QgsLayoutExporter(layout)
    finally:
        sip.delete(layout)
