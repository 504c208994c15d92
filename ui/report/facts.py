"""What a report is made from, worked out once for all its sections."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from ...core.clustering.quality import Assessment
from ...core.common.arrays import Extent
from ...core.common.i18n import hectares, percent, tr, trn
from ...core.common.progress import Progress
from ...core.results.amounts import Amounts, count_amounts
from ...core.results.zones import Zones
from ...core.study.settings import Weighting
from ...core.study.study import Cluster, Study
from ...core.study.validation import (
    assess_study,
    mean_silhouette,
    measure_stability,
    with_stability,
)
from ...core.symbology.extent import extent_of
from ...core.symbology.swatches import Symbology
from ...core.symbology.views import paint_clusters
from .credits import with_public_names
from .map_panels import MapPanel
from .symbologies import without_sea

_QUICK_STABILITY = 3e7
"""Stability builds twenty trees, so it is measured unasked only up to this many cells of DTW."""


@dataclass(frozen=True, eq=False)
class Facts:
    """`study` has lost any path or password that its layers' names held."""

    study: Study
    title: str
    assessment: Assessment
    amounts: Amounts
    zones: Zones | None
    extent: Extent

    @property
    def has_ground(self) -> bool:
        """False for a study of lines."""
        return not self.study.is_of_lines

    @property
    def by(self) -> Weighting:
        """What shares are of."""
        return Weighting.HECTARES if self.has_ground else Weighting.PATHS

    def size(self, cluster: Cluster) -> str:
        """Say how large a cluster is: "120 ha, 9.4% of ground"."""
        share = percent(self.study.share(cluster.node, self.by))
        paths = trn(cluster.paths, "{n} path", "{n} paths")
        if self.study.left_out[0]:
            amount = hectares(cluster.hectares) if self.has_ground else paths
            return f"{amount}, {tr('{share} of what the clusters hold', share=share)}"
        if self.has_ground:
            return f"{hectares(cluster.hectares)}, {tr('{share} of ground', share=share)}"
        return f"{paths}, {tr('{share} of paths', share=share)}"

    def silhouette(self, node: int) -> float:
        """Give the weighted mean over a node's histories."""
        return mean_silhouette(self.study, self.assessment, node)

    @cached_property
    def clusters_painting(self) -> Symbology:
        return without_sea(self.study, paint_clusters(self.study))

    def plate(self, symbology: Symbology, surveys: tuple[int, ...]) -> MapPanel:
        return MapPanel(self.study, symbology, surveys, self.extent, merge=True)


def gather_facts(study: Study, title: str, zones: Zones | None, progress: Progress) -> Facts:
    study = with_public_names(study)
    assessment, known = assess_study(study, progress.part(0, 0.5)), study.typology.stability
    is_quick = (len(study.items) * len(study.dates)) ** 2 <= _QUICK_STABILITY
    if is_quick and set(study.typology.pruning) - set(known):
        study = with_stability(study, {**measure_stability(study, progress.part(0.5, 1)), **known})
    return Facts(study, title, assessment, count_amounts(study, zones), zones, extent_of(study))
