"""What the planner did comes back, and nothing breaks when QGIS moves on."""

import gc
import shutil
from dataclasses import replace
from pathlib import Path

import processing
import qgis.utils
from qgis.core import QgsApplication, QgsVectorLayer
from qgis.PyQt.QtCore import QObject, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QAction, QWidget

from scenes.main_job import assert_plain_and_striped
from support.studies import strips
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.store import load_study
from urban_fabric.core.study.typology import Edit
from urban_fabric.ui.viewing import View


def restart_plugin():
    qgis.utils.plugins["urban_fabric"].unload()
    qgis.utils.plugins["urban_fabric"] = plugin = __import__("urban_fabric").classFactory(
        qgis.utils.iface
    )
    plugin.initGui()


def reopening(desk):
    home = desk.folder / "mon projet d'été"
    home.mkdir()
    desk.project.setPresetHomePath(str(home))
    desk.run_sample()
    desk.open.prune(cut_into(desk.open.study.tree, 11))
    desk.open.edit(desk.open.study.typology.pruning[0], Edit("Sprawl", "#123456"))
    desk.open.viewing.show_survey(1)
    desk.open.viewing.choose(desk.open.study.typology.pruning[1])
    desk.open.viewing.show_view(View.FOCUS)
    clusters, chosen, name = desk.open.study.clusters, desk.open.viewing.chosen, desk.open.path.name
    desk.project.setPresetHomePath("")
    assert desk.project.write(str(home / "project.qgz"))
    desk.new_project()
    assert desk.open is None
    desk.wait()

    moved = Path(shutil.move(home, desk.folder / "moved"))
    restart_plugin()
    desk.iface.addProject(str(moved / "project.qgz"))
    desk.wait()
    assert desk.open.path == (moved / name).resolve()
    assert (desk.open.study.clusters, desk.open.viewing.chosen) == (clusters, chosen)
    assert (desk.open.viewing.survey, desk.open.viewing.view) == (1, View.FOCUS)
    assert len(desk.project.mapLayersByName("Streets")) == 1
    desk.open.viewing.show_view(View.CLUSTERS)
    assert_plain_and_striped(desk)

    ids, blocks = list(desk.map.layers.ids), desk.open.study.blocks
    desk.open.retune(replace(desk.open.tree_settings, linkage="complete"))
    desk.wait()
    study = desk.run()
    assert (study.blocks, study.settings.tree.linkage) == (blocks, "complete")
    assert "Sprawl" in [cluster.name for cluster in study.clusters]
    assert desk.map.layers.ids == ids
    assert_plain_and_striped(desk)
    several_studies(desk)


def several_studies(desk):
    first, layers = desk.open.path, [layer for layer, _ in strips("C9>C3", "C1>C8")]
    desk.project.addMapLayers(layers)
    second = desk.folder.resolve() / "second.gpkg"
    parameters = {"BLOCKS": layers, "CLASS_FIELDS": "kind", "OUTPUT": str(second)}
    for count in (2, 1):
        processing.runAndLoadResults("urbanfabric:fromblocks", parameters | {"CLUSTERS": count})
        desk.wait()
        assert (desk.open.path, len(desk.open.study.clusters)) == (second, count), desk.warnings
    assert len(desk.project.mapLayersByName("Blocks 2010")) == 1
    chooser = desk.dock.header.studies
    assert chooser.count() == 2
    chooser.activated.emit(chooser.findText(first.stem))
    assert desk.open.path == first
    desk.project.removeMapLayers(desk.map.layers.ids)
    desk.wait()
    assert (desk.open.path, chooser.count()) == (second, 1)

    desk.new_project()
    desk.project.addMapLayer(QgsVectorLayer(f"{first}|layername=blocks_1976", "dragged in"))
    desk.wait()
    assert desk.open.path == first
    assert desk.warnings == []


def new_project_after_two_runs(desk):
    desk.run_sample()
    desk.run()
    desk.new_project()
    desk.run_sample()
    checked = [node.itemVisibilityChecked() for node in desk.map.layers.nodes().values()]
    assert (sum(checked), desk.canvas.mapSettings().isTemporal()) == (1, False)


def interruptions(desk):
    """Close the project, remove the layers or unload the plugin, in the middle of each job."""

    def remove_layers():
        desk.project.removeMapLayers(list(desk.project.mapLayers()))

    for interrupt in (desk.new_project, remove_layers, restart_plugin):
        desk.use_menu(1)
        desk.start_run()
        QTest.qWait(60)
        interrupt()
        desk.wait()
        desk.new_project()
        desk.run_sample()
        opened = desk.open
        opened.edit(opened.study.clusters[0].node, Edit("Kept"))
        opened.retune(replace(opened.tree_settings, linkage="single"))
        opened.viewing.hover(opened.study.tree.root)
        opened.assess()
        desk.dock.map_bar.play.click()
        desk.dock.pick.trigger()
        path = opened.path
        interrupt()
        desk.wait()
        assert "Kept" in [cluster.name for cluster in load_study(path).clusters]
        desk.new_project()
    assert desk.warnings == []


def is_ours(thing):
    return type(thing).__module__.startswith("urban_fabric")


def rounds(desk, count):
    """Load, run, close and unload as QGIS's plugin manager does, and count what stays behind."""
    qgis.utils.unloadPlugin("urban_fabric")
    traces, memory = [], []
    for _ in range(count):
        assert qgis.utils.loadPlugin("urban_fabric")
        assert qgis.utils.startPlugin("urban_fabric")
        desk.load([layer for layer, _ in strips("C9>C3", "C1>C1", "C3>C3", field="class")])
        desk.run()
        path = desk.open.path
        desk.new_project()
        assert qgis.utils.unloadPlugin("urban_fabric")
        QTest.qWait(20)
        path.unlink()
        gc.collect()
        traces.append(
            (
                len(desk.window.findChildren((QWidget, QAction, QTimer))),
                len(desk.iface.pluginMenu().actions()),
                len(desk.canvas.scene().items()),
                len(QgsApplication.processingRegistry().providers()),
                # A signal left connected keeps its receiver alive.
                sum(is_ours(each) for each in gc.get_objects() if isinstance(each, QObject)),
            )
        )
        memory.append(int(Path("/proc/self/statm").read_text().split()[1]) * 4096)
    # A round's own objects may still be waiting for Qt to delete them. They must not pile up.
    assert all(counts[-1] <= max(counts[: count // 5]) for counts in zip(*traces)), traces
    assert memory[-1] < 1.1 * memory[count // 5], memory
