"""The main job, from the menu to the pixels of the map."""

from pathlib import Path

from qgis.PyQt.QtCore import QEvent, QPoint, QPointF, Qt
from qgis.PyQt.QtGui import QMouseEvent
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication

from support.desk import LEFT
from support.layers import layer_of
from support.projects import lausanne_layers, malta_layers, olemps_layers, wait_until

SEA = "523"


def drag_cut(desk, count):
    """Press on the cut line and move it until there are `count` clusters. Gives the release."""
    view = desk.page(0).view
    viewport, y = view.viewport(), 6
    start = next(x for x in range(viewport.width()) if view.target(QPoint(x, y)).on_cut)
    QTest.mousePress(viewport, LEFT, pos=QPoint(start, y))
    end = min(range(3, viewport.width()), key=lambda x: abs(view.scene.count_at(x) - count))
    for x in (start + 5, end):
        keys = Qt.KeyboardModifier.NoModifier
        move = QMouseEvent(
            QEvent.Type.MouseMove, QPointF(x, y), Qt.MouseButton.NoButton, LEFT, keys
        )
        QApplication.sendEvent(viewport, move)
    return lambda: QTest.mouseRelease(viewport, LEFT, pos=QPoint(end, y))


def widest(desk, colour_count):
    """Find the widest block of a cluster that is plain, or striped in two colours."""
    features = sorted(
        (f for f in desk.layer.getFeatures() if f["clusters"] and f["class"] != SEA),
        key=lambda feature: -feature.geometry().poleOfInaccessibility(2)[1],
    )
    strong = {cluster.colour for cluster in desk.open.study.clusters}
    looks = ((feature, set(desk.colours_of(feature))) for feature in features)
    return next(f for f, colours in looks if len(colours) == colour_count and colours & strong)


def assert_plain_and_striped(desk):
    for block in widest(desk, 1), widest(desk, 2):
        expected = desk.colours_of(block)
        found = desk.shares_in(block, list(expected))
        assert all(0.3 * e < f < e + 0.15 for f, e in zip(found, expected.values())), (
            found,
            expected,
        )


def sample(desk):
    assert "profiles" in Path(desk.plugin.initGui.__code__.co_filename).parts
    study = desk.run_sample()
    assert study.dates == (1956, 1966, 1976, 1989, 2002, 2008)
    assert desk.open.path == desk.folder.resolve() / "Sample town (synthetic) 1956-2008.gpkg"
    desk.dock.map_bar.slider.setValue(0)
    desk.wait()
    shown = [layer.name() for layer in desk.canvas.layers()]
    assert shown[:4] == ["Buildings", "Streets", "Ground that changed", "Blocks 1956"]
    assert_plain_and_striped(desk)

    before = len(study.clusters)
    release = drag_cut(desk, 3)
    desk.wait()
    dragged = desk.open.study.clusters
    assert len(dragged) < before
    fills = {c.label(): c.symbol().color().name() for c in desk.layer.renderer().categories()}
    assert {cluster.name: cluster.colour for cluster in dragged}.items() <= fills.items()
    release()
    desk.wait()
    codes = {
        code for f in desk.layer.getFeatures() if f["clusters"] for code in f["clusters"].split(",")
    }
    assert codes == {cluster.code for cluster in dragged}
    drag_cut(desk, 12)()
    desk.wait()
    assert_plain_and_striped(desk)

    model = desk.iface.layerTreeView().layerTreeModel()
    legend = model.layerLegendNodes(desk.map.layers.node(0))
    labels = [node.data(Qt.ItemDataRole.DisplayRole) for node in legend]
    names = [cluster.name for cluster in desk.open.study.clusters]
    assert labels[: len(names)] == names
    assert "Open land, unchanged" in labels
    assert labels[-1].startswith("Stripes")

    for _ in range(2):
        QTest.keyClick(desk.page(0).view, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert desk.open.study.clusters == study.clusters
    desk.dock.header.redo.trigger()
    assert desk.open.study.clusters == dragged


def real_data(desk, data):
    desk.load(olemps_layers(Path(data)))
    desk.dock.setup.dates.selectAll()
    QTest.keyClicks(desk.dock.setup.dates, "1956, 1966, 1976, 1989, 2002, 2012, 2022")
    study = desk.run()
    assert study.clusters[0].name == "Fields to houses"
    assert desk.dock.caveats.isVisible()
    assert "141\xa0ha" in desk.page(3).summary.text()

    desk.new_project()
    desk.load(malta_layers(Path(data)))
    assert desk.run().dates == (2006, 2012, 2018, 2024)
    assert 100_000 < desk.canvas.scale() < 300_000, "The islands, without the open sea"
    desk.dock.map_bar.slider.setValue(0)
    assert_plain_and_striped(desk)

    desk.new_project()
    desk.load(lausanne_layers(Path(data)))
    counts = [len(survey.blocks) for survey in desk.run().blocks.surveys]
    assert all(0.8 < count / usual < 1.2 for count, usual in zip(counts, (300, 620, 1520)))


def faults_and_cancel(desk):
    """A fault names its layer and remedy; neither it nor a cancel leaves a file."""
    far = [(f"Polygon(({x} 0, {x + 90} 0, {x} 90, {x} 0))", "C1") for x in (0, 5000)]
    desk.load(
        [
            layer_of(f"<i>blocks</i> {year}", "Polygon", [row], ["class:string"])
            for year, row in zip((2000, 2010), far)
        ]
    )
    desk.start_run()
    desk.wait()
    (message,) = desk.warnings
    assert "&lt;i&gt;blocks" in message

    desk.new_project()
    desk.use_menu(1)
    stages = []
    desk.dock.workspace.jobs.progressed.connect(lambda stage, _: stages.append(stage))
    desk.start_run()
    wait_until(lambda: len(set(stages)) > 2)
    desk.dock.progress.cancel.click()
    desk.wait()
    assert (desk.open, desk.warnings, list(desk.folder.glob("*.gpkg*"))) == (None, [], [])
    assert desk.run().dates[0] == 1956
    assert len(set(stages)) > 5
