from qgis.core import QgsProject

from support.layers import layer_of
from urban_fabric.ui.sample import load_sample


def visible(project):
    return [layer.name() for layer in project.layerTreeRoot().checkedLayers()]


def test_the_sample_is_labelled_synthetic_and_shows_one_date():
    project = QgsProject()
    load_sample(project)
    (group,) = project.layerTreeRoot().children()
    assert "synthetic" in group.name()
    assert visible(project) == [
        "Buildings 2008",
        "Roads 2008",
        "Farm buildings",
        "Railway",
        "River",
        "Study area",
    ]
    group.findGroup("1956").setItemVisibilityChecked(True)
    assert visible(project)[:2] == ["Buildings 1956", "Roads 1956"]
    assert project.crs() == project.mapLayersByName("River")[0].crs()


def test_loading_it_again_replaces_it_and_leaves_the_users_layers():
    project = QgsProject()
    project.addMapLayer(layer_of("mine", "Point", []))
    load_sample(project)
    count = len(project.mapLayers())
    load_sample(project)
    assert len(project.mapLayers()) == count
    assert [node.name() for node in project.layerTreeRoot().children()][1:] == ["mine"]
    assert all(layer.isValid() for layer in project.mapLayers().values())
