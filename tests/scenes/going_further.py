"""Totals, episodes and reused clusters, from the dock to the map."""

import shutil

from qgis.PyQt.QtTest import QTest

from support.desk import LEFT
from support.figures import cells, choose
from support.projects import wait_until
from urban_fabric.core.symbology.additions import episode_colours


def more(desk, index):
    pages = desk.page(5)
    pages.chooser.setCurrentIndex(index)
    desk.wait()
    return pages.pages[index].panel


def everything(desk):
    study = desk.run_sample()
    totals = desk.page(3)
    choose(totals.zones.layers, "Study area")
    wait_until(lambda: desk.open.zones and not totals.busy)
    rows = cells(totals.table)
    assert rows[0][1:] == rows[-1][1:]
    desk.shoot(desk.folder / "totals.png")

    episodes = more(desk, 1)
    QTest.mouseClick(episodes.find, LEFT)
    desk.shoot(desk.folder / "episodes.png")
    episode_set, survey = desk.open.study.episode_set, desk.open.viewing.survey
    (phase,) = (each for each in episode_set.episodes[0].phases if each.survey == survey)
    (block,) = desk.layer.getFeatures(
        f"block = {study.blocks.surveys[survey].blocks[phase.rows[0]]}"
    )
    assert desk.shares_in(block, episode_colours(episode_set)[:1]) == [1]
    QTest.mouseClick(episodes.add, LEFT)
    desk.canvas.zoomToFullExtent()
    desk.shoot(desk.folder / "layer.png")
    assert desk.canvas.layers()[0].name() == "Episodes"
    desk.project.removeMapLayer(desk.canvas.layers()[0])

    reuse = desk.page(4)
    reuse.apply(shutil.copy(desk.open.path, desk.folder / "Twin.gpkg"))
    desk.shoot(desk.folder / "reuse.png")
    assert reuse.summary.text().startswith("100%")
    labels = [
        each.label()
        for each in desk.map.styling.overlays.nodes()["pieces"].layer().renderer().categories()
    ]
    assert "Unlike any known history" in labels
    assert desk.warnings == []
