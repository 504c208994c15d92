"""The tree in the dock, at 20,000 leaves."""

import statistics
import tempfile

from measure import timed, within
from qgis.core import QgsApplication

from support.pruner import as_chain
from support.studies import made_up_study, opened
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.ui.dock.tree.panel import TreePanel
from urban_fabric.ui.lifetime import detach

LEAVES = 20_000
FRAME = 0.016
DOCKS = {"380 × 450": (380, 450), "800 × 1000": (800, 1000)}


def rows():
    rows.application = QgsApplication([], True)
    rows.application.initQgis()
    font = rows.application.font()
    font.setPixelSize(12)
    rows.application.setFont(font)
    study = made_up_study(LEAVES)
    for shape, shaped in (("bushy tree", study), ("chain", as_chain(study))):
        with tempfile.TemporaryDirectory() as folder:
            shown = opened(shaped, folder)
            panel = TreePanel(shown)
            panel.show()
            for dock, size in DOCKS.items():
                panel.resize(*size)
                rows.application.processEvents()
                yield from measure_view(f"{shape}, {dock} pixels", panel.view)
            detach(panel)
            shown.close()


def measure_view(case, view):
    """Time whole repaints, with a block lit, a branch hovered and another chosen."""
    shown, bar = view.open, view.verticalScrollBar()
    tree = shown.study.tree
    shown.prune(cut_into(tree, 8), dragging=True)
    shown.viewing.pick((0, LEAVES // 2))
    shown.viewing.hover(tree.children(tree.root)[0])
    shown.viewing.choose(tree.root)

    def repaint():
        view.viewport().repaint()

    slowest = 0
    for zoom in (1, 8, LEAVES):
        view.show_whole()
        view.zoom_by(zoom)
        for part in (0, 0.5, 1):
            bar.setValue(round(part * bar.maximum()))
            slowest = max(slowest, statistics.median(timed(repaint)[0] for _ in range(5)))
    yield within(f"Repaint, slowest zoom and scroll: {case}", slowest, FRAME)

    view.show_whole()
    cuts = [cut_into(tree, count) for count in range(2, 30)]
    steps = [timed(lambda cut=cut: (shown.prune(cut, dragging=True), repaint()))[0] for cut in cuts]
    yield within(f"Step of a drag, with new colours and names: {case}", statistics.median(steps))
