"""A study's episodes of neighbours that change together, with their ground."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from ..blocks.result import Blocks
from ..common.i18n import percent, tr, trn
from ..common.progress import Progress
from ..evolution.episodes import COUNTS, DEFAULT_DELTA, Episode, find_episodes, phase_ground
from ..evolution.neighbours import STREET, Neighbours, find_neighbours
from ..evolution.result import Evolution
from .cluster_names import measure_label

EPISODE_FIELDS = {
    "episode": int,
    "direction": str,
    "start_year": int,
    "end_year": int,
    "objects": int,
    "hectares": float,
    "metres": float,
    "period_start": int,
    "period_end": int,
    "period_objects": int,
    "mean_before": float,
    "mean_after": float,
}
"""Those of the layer, which has a feature for each period of each episode."""

DIRECTIONS = {1: "rise", -1: "fall"}

_SLOW_TO_UNITE = 500


@dataclass(frozen=True)
class EpisodeSettings:
    """What the planner asks for."""

    measure: str
    delta: float = DEFAULT_DELTA
    directed: bool = False
    """Whether a line's neighbours are only those that lead into it or out of it."""


@dataclass(frozen=True, eq=False)
class EpisodeSet:
    """They rest on the blocks and their links alone, so the tree and corrections leave them be."""

    settings: EpisodeSettings
    episodes: tuple[Episode, ...]
    """Those of most objects first. Users know them by their place here, counted from 1."""
    grounds: tuple[tuple[bytes, ...], ...]
    """Per episode, each phase as WKB."""
    across_streets: bool


def usual_measure(blocks: Blocks) -> str:
    """Choose the measure that is likeliest to be of interest."""
    names = list(blocks.surveys[0].measures)
    return next((name for name in ("value", "density") if name in names), names[0])


def outline_episodes(
    blocks: Blocks,
    evolution: Evolution,
    settings: EpisodeSettings,
    progress: Progress,
    neighbours: Neighbours | None = None,
) -> EpisodeSet:
    """Find the episodes and outline them. Pass `neighbours` to try another measure or δ quickly."""
    neighbours = neighbours or find_neighbours(blocks, progress.part(0, 0.4), settings.directed)
    part = progress.part(0.4, 0.5)
    found = find_episodes(blocks, evolution, settings.measure, settings.delta, part, neighbours)
    # By hectares, two vast fields with a new barn each would come before any front.
    episodes = tuple(sorted(found, key=lambda episode: -episode.objects))

    def outline(episode: Episode) -> Iterator[bytes]:
        for phase in episode.phases:
            unite = partial(phase_ground, blocks, phase)
            yield progress.wait_for(unite) if len(phase.rows) > _SLOW_TO_UNITE else unite()

    each = progress.part(0.5, 1).each(episodes, len(episodes))
    grounds = tuple(tuple(outline(episode)) for episode in each)
    return EpisodeSet(settings, episodes, grounds, neighbours.across_streets)


def episode_features(episode_set: EpisodeSet) -> Iterator[tuple]:
    """Give each feature's WKB, followed by its `EPISODE_FIELDS`."""
    for number, (each, grounds) in enumerate(zip(episode_set.episodes, episode_set.grounds), 1):
        whole = number, DIRECTIONS[each.direction], each.start, each.end
        size = each.objects, each.hectares, each.metres
        for phase, ground in zip(each.phases, grounds):
            own = phase.start, phase.end, len(phase.rows), phase.before, phase.after
            yield ground, *whole, *size, *own


def direction_word(direction: int) -> str:
    return tr("Rise") if direction > 0 else tr("Fall")


def describe_episodes(episode_set: EpisodeSet, blocks: Blocks) -> str:
    """Say what was found, and by which rule."""
    settings, count = episode_set.settings, len(episode_set.episodes)
    measure = measure_label(settings.measure)
    if settings.measure in COUNTS and not blocks.row_by_row:
        measure = tr("{measure} per hectare", measure=measure)
    facts = {"measure": measure, "delta": percent(settings.delta)}
    if not count:
        return tr("{measure}: no neighbours within {delta} of each other moved together.", **facts)
    found = trn(
        count,
        "{measure}: {n} episode in which neighbours within {delta} of each other moved together.",
        "{measure}: {n} episodes in which neighbours within {delta} of each other moved together.",
        **facts,
    )
    if episode_set.across_streets:
        apart = tr(
            "The blocks stand apart, so neighbours face each other within {metres} m.",
            metres=round(STREET),
        )
        return f"{found} {apart}"
    return found
