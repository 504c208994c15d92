"""The map and the dock together."""

from qgis.core import QgsDateTimeRange, QgsInterval, QgsTemporalNavigationObject
from qgis.PyQt.QtCore import QDate, QDateTime, Qt, QTime
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QTableView

from scenes.main_job import widest
from support.desk import LEFT
from support.figures import choose
from support.projects import wait_until
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.geometry.qgs_geometry import from_wkb
from urban_fabric.core.symbology.overlays import FATES, period_swatches
from urban_fabric.ui.viewing import View


def everything(desk):
    desk.run_sample()
    buildings(desk)
    desk.bare_map()
    for scene in (hover_and_click, dates, views, attribute_table, correction, temporal_controller):
        scene(desk)
    assert desk.warnings == []


def colour_at(desk, feature):
    image = desk.canvas.viewport().grab().toImage()
    return image.pixelColor(desk.pixel_of(middle_of(feature))).name()


def middle_of(feature):
    return feature.geometry().poleOfInaccessibility(1)[0].asPoint()


def buildings(desk):
    """Those of the date are drawn on top, and a click picks one."""
    stock, whole = desk.open.study.blocks.stock, desk.canvas.extent()
    row = int((stock.areas * (stock.first == 5)).argmax())
    footprint = from_wkb(stock.outlines[row])
    desk.canvas.setExtent(footprint.boundingBox().buffered(100))
    for survey, is_drawn in (4, False), (5, True):
        desk.open.viewing.show_survey(survey)
        desk.wait()
        pixel = desk.pixel_of(footprint.centroid().asPoint())
        colour = desk.canvas.viewport().grab().toImage().pixelColor(pixel)
        assert (colour.name() == "#2b2b2b") == is_drawn
    desk.map.pick_at(footprint.centroid().asPoint())
    assert desk.open.viewing.building == row
    desk.open.viewing.pick(None)
    desk.canvas.setExtent(whole)


def hover_and_click(desk):
    study, block = desk.open.study, widest(desk, 1)
    node = study.tree.node(block["clusters"])
    other = max((f for f in desk.layer.getFeatures() if not f["clusters"]), key=lambda f: f["area"])
    plain = [colour_at(desk, block), colour_at(desk, other)]
    desk.open.viewing.hover(node)
    wait_until(desk.map.highlight.picture.isVisible)
    assert colour_at(desk, block) == plain[0]
    assert colour_at(desk, other) != plain[1]
    desk.open.viewing.hover(None)
    assert colour_at(desk, other) == plain[1]

    desk.dock.pick.trigger()
    QTest.mouseClick(desk.canvas.viewport(), LEFT, pos=desk.pixel_of(middle_of(block)))
    survey, row = desk.open.viewing.block
    assert study.blocks.surveys[survey].blocks[row] == block["block"]
    assert desk.map.marker.numberOfVertices() > 3
    assert desk.map.marker.fillColor().alpha() == 0, "A tint would change its cluster's colour"
    desk.dock.pick.trigger()
    desk.open.viewing.pick(None)

    smallest = min(study.clusters, key=lambda cluster: cluster.paths)
    desk.open.viewing.selection_wanted.emit(smallest.node)
    inside = [f for f in desk.layer.getFeatures() if smallest.code in str(f["clusters"]).split(",")]
    assert set(desk.layer.selectedFeatureIds()) == {feature.id() for feature in inside}
    assert len(desk.open.viewing.selected) == len(inside)
    whole = desk.canvas.extent()
    desk.open.viewing.zoom_wanted.emit(smallest.node)
    assert desk.canvas.extent().width() < whole.width()
    assert all(desk.canvas.extent().contains(f.geometry().boundingBox()) for f in inside)
    desk.trigger("mActionDeselectAll")
    desk.canvas.setExtent(whole)


def shown(desk):
    desk.wait()
    return [layer.name() for layer in desk.canvas.layers() if layer.name().startswith("Blocks")]


def dates(desk):
    bar = desk.dock.map_bar
    QTest.keyClick(bar.slider, Qt.Key.Key_Left)
    assert (shown(desk), bar.date.text()) == (["Blocks 2002"], "2002")
    desk.map.layers.node(3).setItemVisibilityChecked(True)
    assert (shown(desk), bar.date.text()) == (["Blocks 1989"], "1989")
    QTest.mouseClick(bar.play, LEFT)
    wait_until(lambda: not bar.play.isChecked())
    assert shown(desk) == ["Blocks 2008"]
    desk.project.removeMapLayer(desk.map.layers.layer(4))
    QTest.keyClick(bar.slider, Qt.Key.Key_Left)
    assert shown(desk) == ["Blocks 2002"]
    assert desk.layer.renderer().classAttribute() == "leaf_set"


def views(desk):
    study, block, chooser = desk.open.study, widest(desk, 1), desk.dock.map_bar.views
    choose(chooser, "When")
    desk.wait()
    assert colour_at(desk, block) in [swatch.colours[0] for swatch in period_swatches(study)]
    survey, coloured = desk.open.viewing.survey, colour_at(desk, block)
    desk.open.viewing.show_survey(0)
    desk.wait()
    assert colour_at(desk, block) != coloured, "The town grows with the slider"
    desk.open.viewing.show_survey(survey)
    choose(chooser, "Land take")
    desk.wait()
    assert colour_at(desk, block) in [colour for _, colour in FATES.values()]
    choose(chooser, "Classes")
    desk.wait()
    assert colour_at(desk, block) == study.nomenclature.classes[block["class"]].colour
    assert chooser.findText("One branch") < 0
    desk.page(0).cut.analyst.click()
    choose(chooser, "One branch")
    desk.open.viewing.choose(study.tree.parent(study.tree.node(block["clusters"])))
    desk.wait()
    branches = [swatch.colours[0] for swatch in desk.open.symbology().swatches[:2]]
    assert colour_at(desk, block) == branches[block["clusters"].endswith("2")]
    choose(chooser, "How typical")
    wait_until(lambda: desk.open.assessment)
    desk.wait()
    assert "Borderline" in [category.label() for category in desk.layer.renderer().categories()]
    desk.open.viewing.show_view(View.CLUSTERS)
    assert chooser.currentText() == "Kinds of change"


def attribute_table(desk):
    table = desk.iface.showAttributeTable(desk.layer)
    model = table.findChild(QTableView, "mTableView").model()

    def codes():
        column = desk.layer.fields().indexOf("clusters")
        return {model.index(row, column).data() for row in range(model.rowCount())}

    desk.wait()
    assert len(codes()) > 2
    desk.open.prune(cut_into(desk.open.study.tree, 1))
    desk.wait()
    assert "E" in codes() and len(codes()) == 2
    table.close()
    desk.open.undo()
    desk.wait()


def correction(desk):
    """The map, the file and undo all follow a new tree."""
    block = widest(desk, 1)
    desk.layer.selectByIds([block.id()])
    desk.open.correct([(desk.open.viewing.survey, row) for row in desk.open.viewing.selected], "C6")
    desk.layer.removeSelection()
    desk.open.viewing.pick(None)
    desk.wait()
    again = desk.layer.getFeature(block.id())
    assert (again["class"], again["proposed_class"]) == ("C6", block["class"])
    colours = {cluster.code: cluster.colour for cluster in desk.open.study.clusters}
    assert colour_at(desk, block) == colours[again["clusters"]]
    desk.dock.header.undo.trigger()
    desk.wait()
    assert desk.layer.getFeature(block.id()).attributes() == block.attributes()


def temporal_controller(desk):
    controller = desk.canvas.temporalController()
    years = (QDateTime(QDate(year, 1, 1), QTime(0, 0), Qt.TimeSpec.UTC) for year in (1956, 2009))
    controller.setTemporalExtents(QgsDateTimeRange(*years))
    controller.setFrameDuration(QgsInterval(1, 0, 0, 0, 0, 0, 0))
    controller.setNavigationMode(QgsTemporalNavigationObject.NavigationMode.Animated)
    controller.setCurrentFrameNumber(25)
    assert desk.dock.map_bar.date.text() == "1976"
    desk.dock.map_bar.slider.setValue(0)
    assert desk.canvas.temporalRange().begin().date().year() == 1956
    desk.wait()
    block = widest(desk, 1)
    assert colour_at(desk, block) in desk.colours_of(block)
    controller.setNavigationMode(QgsTemporalNavigationObject.NavigationMode.NavigationOff)
    assert shown(desk) == ["Blocks 1956"]
