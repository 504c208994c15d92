import pytest

from support.blocks import build, line, polygons, roads, square_area
from support.layers import box
from urban_fabric.core.clustering import limits
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.inputs import memory
from urban_fabric.core.inputs.choices import Role


@pytest.fixture
def layers(monkeypatch):
    """Give 400 buildings of 93 bytes along 20 km, on a computer that has 100 kB."""
    monkeypatch.setattr(memory, "_FEW", 100)
    monkeypatch.setattr(limits, "_ALWAYS_FITS", 0)
    monkeypatch.setattr(limits, "installed_memory", lambda: 100_000)
    houses = [box(50 * x + 5, x + 5, 50 * x + 15, x + 15) for x in range(400)]
    streets = roads(line(0, 100, 20_000, 100), line(50, 0, 50, 900))
    return streets, polygons(Role.BUILDINGS, *houses)


def test_layers_that_would_not_fit_are_refused_with_a_remedy(layers):
    with pytest.raises(StudyError, match=r"The 400 features .* need about") as refusal:
        build(*layers, dates=(1, 2))
    assert "smaller study area" in refusal.value.remedy


def test_a_small_study_area_is_that_remedy(layers):
    blocks = build(square_area(), *layers, dates=(1, 2))
    assert blocks.surveys[0].measures["buildings"].sum() == 4
