"""Saving and reading a study's episodes, and the clusters that it takes from another study."""

from __future__ import annotations

from dataclasses import asdict
from itertools import groupby
from pathlib import Path

import numpy as np

from ..blocks.result import Blocks
from ..common.progress import Progress
from ..common.ragged import offsets
from ..evolution.episodes import Episode, Phase
from ..formats.layers import Features, multi_kind, replacing_layer, write_features
from ..study.episodes import (
    DIRECTIONS,
    EPISODE_FIELDS,
    EpisodeSet,
    EpisodeSettings,
    episode_features,
)
from ..study.reference import KnownCluster, Reference, Reuse
from ..study.settings import Settings, Weighting
from ..study.study import Study
from ..study.transfer import reused_amounts
from ..symbology.additions import episodes_style, reused_style
from .built import fill_features
from .database import Database, connected, fetch, fill, get, put, transaction, wkb_of
from .schema import create_public
from .writing import write_style

EPISODES, REUSED = "episodes", "reused"


def write_episodes(database: Database, study: Study, progress: Progress) -> None:
    """Write the episodes, or that there are none."""
    episode_set = study.episode_set
    phases = (
        [phase for each in episode_set.episodes for phase in each.phases] if episode_set else []
    )
    put(
        database,
        fronts=episode_set and [asdict(episode_set.settings), episode_set.across_streets],
        phase_rows=np.concatenate([np.zeros(0, np.int64), *(phase.rows for phase in phases)]),
    )
    features = episode_features(episode_set) if episode_set else ()
    fill_features(database, "uf_phases", features, progress)
    if episode_set:
        write_style(database, EPISODES, episodes_style(study.blocks))


def read_episodes(
    database: Database, dates: tuple[int, ...], progress: Progress
) -> EpisodeSet | None:
    if (saved := get(database, "fronts")) is None:
        return None
    table = fetch(database.execute("SELECT * FROM uf_phases ORDER BY fid"), progress)
    members, bounds = get(database, "phase_rows"), offsets([row[-3] for row in table]).tolist()
    directions = {word: direction for direction, word in DIRECTIONS.items()}
    episodes, grounds = [], []
    for (word, start, end, *size), rows in groupby(table, lambda row: (*row[3:9], row[2])):
        progress.check()
        phases, outlines = [], []
        for fid, ground, *_, first, last, _, before, after in rows:
            own = members[bounds[fid - 1] : bounds[fid]]
            phases.append(Phase(first, last, dates.index(last), own, before, after))
            outlines.append(wkb_of(ground))
        objects, hectares, metres, _ = size
        episodes.append(
            Episode(start, end, directions[word], objects, hectares, metres, tuple(phases))
        )
        grounds.append(tuple(outlines))
    return EpisodeSet(EpisodeSettings(**saved[0]), tuple(episodes), tuple(grounds), saved[1])


def write_episodes_file(
    blocks: Blocks, episode_set: EpisodeSet, path: str | Path, progress: Progress
) -> None:
    """Write the styled layer of episodes as a GeoPackage of its own."""
    kind = multi_kind(of_lines=not blocks.surveys[0].measures["area"].any())
    count = sum(map(len, episode_set.grounds))
    layer = Features(
        EPISODES, blocks.crs, kind, EPISODE_FIELDS, episode_features(episode_set), count
    )
    with replacing_layer(path, EPISODES) as draft:
        write_features(layer, draft, progress)
        with connected(draft) as database, transaction(database):
            create_public(database, "layer_styles")
            write_style(database, EPISODES, episodes_style(blocks))


def write_reuse(database: Database, study: Study, progress: Progress) -> None:
    """Write the other study's clusters and this one's histories in them, or that there are none."""
    reuse = study.reuse
    if reuse is None:
        put(database, reference=None, reference_items=None, reference_figures=None)
        for table in ("uf_reused", "reused_clusters"):
            fill(database, table, ())
        return
    other = reuse.reference
    settings, clusters = asdict(Settings(tree=other.settings)), list(map(asdict, other.clusters))
    put(
        database,
        reference=[other.name, other.dates, settings, clusters],
        reference_items=other.items,
        reference_figures=np.array([other.weights, other.cluster_of_item]),
    )
    fill(database, "uf_reused", enumerate((reuse.of_history + 1).tolist()), progress)
    amounts = np.vstack([reused_amounts(study, reuse, by) for by in Weighting]).T.tolist()
    rows = ((fid, *label, *own) for fid, (label, own) in enumerate(zip(reuse.labels, amounts), 1))
    fill(database, "reused_clusters", rows, progress)
    write_style(database, REUSED, reused_style(study.blocks, reuse))


def read_reuse(database: Database, progress: Progress) -> Reuse | None:
    if (saved := get(database, "reference")) is None:
        return None
    name, dates, settings, clusters = saved
    weights, groups = get(database, "reference_figures")
    reference = Reference(
        name,
        tuple(dates),
        Settings.from_dict(settings).tree,
        tuple(KnownCluster(**each) for each in clusters),
        get(database, "reference_items"),
        weights,
        groups.astype(np.int64),
    )
    rows = fetch(database.execute("SELECT cluster FROM uf_reused ORDER BY history"), progress)
    return Reuse(reference, np.array(rows, np.int64).ravel() - 1)
