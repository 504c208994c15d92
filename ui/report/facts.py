"""What a report is made from, worked out once for all its chapters."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from ...core.clustering.quality import Assessment
from ...core.common.arrays import Extent
from ...core.common.progress import Progress
from ...core.results.change_kinds import ChangeKind, change_kinds
from ...core.results.territory import Territory
from ...core.study.settings import Weighting
from ...core.study.study import Study
from ...core.study.validation import assess_study, measure_stability, with_stability
from ...core.symbology.views import paint_classes
from .framing import extent_of_territory
from .ground_maps import Layers
from .map_layers import layers_of
from .map_panels import MapPanel, MapView

_QUICK_STABILITY = 3e7
"""Stability builds twenty trees, so it is measured unasked only up to this many cells of DTW."""


@dataclass(frozen=True, eq=False)
class Facts:
    territory: Territory
    progress: Progress
    """For what is worked out only if a chapter asks."""

    @property
    def study(self) -> Study:
        return self.territory.study

    @property
    def has_ground(self) -> bool:
        """False for a study of lines."""
        return not self.study.is_of_lines

    @property
    def by(self) -> Weighting:
        """What shares are of."""
        return Weighting.HECTARES if self.has_ground else Weighting.PATHS

    @cached_property
    def assessment(self) -> Assessment:
        return assess_study(self.study, self.progress)

    @cached_property
    def kinds(self) -> list[ChangeKind]:
        return change_kinds(self.territory)

    @cached_property
    def extent(self) -> Extent:
        return extent_of_territory(self.territory)

    def panel(self, *views: MapView) -> MapPanel:
        return MapPanel(self.study, views, self.extent, zone=self.territory.outline)

    def first_and_last(self) -> MapPanel:
        """Set the classes of the first date beside those of the last."""
        study, classes = self.study, paint_classes(self.study)
        ends = (0, len(study.dates) - 1)
        return self.panel(
            *(MapView(layers_of(study, classes, at), at, str(study.dates[at])) for at in ends)
        )

    def map_of(self, layers: Layers) -> MapPanel:
        """Make one map, with the last date's streets and buildings."""
        return self.panel(MapView(layers, len(self.study.dates) - 1))


def with_quick_stability(study: Study, progress: Progress) -> Study:
    known = study.typology.stability
    is_quick = (len(study.items) * len(study.dates)) ** 2 <= _QUICK_STABILITY
    if is_quick and len(study.typology.pruning) > 1 and set(study.typology.pruning) - set(known):
        return with_stability(study, {**measure_stability(study, progress), **known})
    return study
