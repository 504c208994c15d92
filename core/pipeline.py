"""Layers → blocks → classes → histories → tree → pruning. The dock and Processing both run this."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from .blocks.build import build_blocks
from .blocks.land_take import LandTake
from .blocks.result import Blocks
from .classes.codes import listed
from .clustering.tree import cut_into
from .common.arrays import Flags, Ints
from .common.errors import StudyError
from .common.i18n import tr
from .common.progress import Progress
from .evolution.episodes import check_measure
from .evolution.follow import follow_blocks
from .evolution.result import Evolution, Histories
from .evolution.sequences import list_histories, list_series
from .formats.pmml import read_model
from .inputs.plan import READY_CLASSED
from .inputs.snapshot import Snapshot
from .store import read_earlier, save_study, update_study
from .study.artificial_land import artificial_paths, land_take_of_pieces
from .study.carry_over import carry_typology
from .study.classification import (
    Classes,
    Correction,
    default_model,
    given_classes,
    propose_classes,
    settled_classes,
)
from .study.clustering import Clustering, cluster_histories
from .study.corrections import relocate
from .study.episodes import outline_episodes
from .study.kind_corrections import carry_kinds, with_kinds
from .study.report_settings import propose_place
from .study.settings import Settings, TreeSettings
from .study.study import Study, nomenclature_of
from .study.suggestion import suggest_typology
from .study.transfer import reuse_typology
from .study.typology import Typology, coloured

_OPEN_SPACE = re.compile(r"open[\W_]*space", re.IGNORECASE)
"""The one measure that is costly enough to be taken only if something reads it."""


def make_study(
    snapshots: Sequence[Snapshot],
    settings: Settings,
    path: str | Path,
    progress: Progress,
    earlier: Study | None = None,
) -> Study:
    """Compute a study and save it. One already at `path` passes on the planner's work."""
    path = Path(path)
    saved = read_earlier(path, earlier, progress.part(0, 0.03, tr("Reading the earlier study")))
    study = compute_study(snapshots, settings, progress.part(0.03, 0.85), saved or earlier)
    if (latest := read_earlier(path, saved, progress.quiet())) is not saved:
        saved = latest  # Another program has saved its work during the run.
        study = compute_study(snapshots, settings, progress.part(0.03, 0.85), saved)
    saving = progress.part(0.85, 1, tr("Saving the study"))
    if saved and study.evolution is saved.evolution:
        return update_study(study, saved, path, saving)
    save_study(study, path, saving)
    return study


def compute_study(
    snapshots: Sequence[Snapshot],
    settings: Settings,
    progress: Progress,
    earlier: Study | None = None,
) -> Study:
    """Run every stage whose inputs differ from those of `earlier`."""
    settings = settings.renewed()
    labelled = any(c.role in READY_CLASSED for c in settings.blocks.layers)
    own = settings.model and not labelled
    model = read_model(settings.model, progress.part(0, 0.01)) if own else None
    used = (
        *(model.fields if model else ()),
        *settings.model_fields.values(),
        *settings.tree.measures,
    )
    wanted = replace(settings.blocks, open_space=any(_OPEN_SPACE.fullmatch(name) for name in used))
    known = earlier.blocks if earlier else None
    blocks = build_blocks(snapshots, wanted, progress.part(0.01, 0.6), known)
    blocks = carry_kinds(known, blocks) if known else blocks
    part = progress.part(0.6, 0.63, tr("Classifying the blocks"))
    if labelled:
        classes = given_classes(blocks)
    else:
        chosen = settings.model_fields if model else {}
        classes = propose_classes(blocks, model or default_model(blocks), chosen, part.part(0, 0.8))
    if earlier:
        found = relocate(earlier.classes.corrections, earlier.blocks, blocks, part.part(0.8, 1))
        classes = replace(classes, corrections=_still_meant(found, classes))
    _check_comparable(settings, blocks, classes)
    if earlier and blocks is earlier.blocks and settings.tolerance == earlier.settings.tolerance:
        evolution = earlier.evolution
    else:
        part = progress.part(0.63, 0.88, tr("Following the blocks from date to date"))
        evolution = follow_blocks(blocks, settings.tolerance, part)
    if not labelled:
        classes = settled_classes(classes, blocks, evolution.links, not model, progress.quiet())
    study = _analyse(settings, blocks, evolution, classes, earlier, progress.part(0.88, 1))
    return replace(study, report=replace(study.report, proposed_place=propose_place(snapshots)))


def recluster(
    study: Study,
    tree: TreeSettings,
    corrections: tuple[Correction, ...],
    progress: Progress,
    kinds: Ints | None = None,
) -> Study:
    """Rebuild the tree under other settings or corrections, of blocks or of buildings' `kinds`.

    The planner's own model is not in the study, so it hears of new kinds at the next run.
    """
    settings = replace(study.settings, tree=tree, clusters=None)
    blocks = study.blocks if kinds is None else with_kinds(study.blocks, kinds)
    classes, quiet = study.classes, progress.quiet()
    if blocks is not study.blocks and classes.model and not settings.model:
        classes = propose_classes(blocks, default_model(blocks), {}, quiet)
        classes = settled_classes(classes, blocks, study.evolution.links, True, quiet)
    if corrections != classes.corrections or blocks is not study.blocks:
        classes = replace(classes, corrections=corrections)
    _check_comparable(settings, blocks, classes)
    return _analyse(settings, blocks, study.evolution, classes, study, progress)


def _analyse(
    settings: Settings,
    blocks: Blocks,
    evolution: Evolution,
    classes: Classes,
    earlier: Study | None,
    progress: Progress,
) -> Study:
    nomenclature = nomenclature_of(classes)
    clustering = _group(settings.tree, blocks, evolution, classes, earlier, progress.part(0, 0.6))
    if earlier is None:
        if settings.clusters:
            typology = Typology(cut_into(clustering.tree, settings.clusters))
        else:
            typology = suggest_typology(clustering, nomenclature, settings.tree)
        typology = coloured(clustering, nomenclature, typology)
    elif clustering is earlier.clustering and settings.clusters is None:
        typology = earlier.typology
    else:
        typology = carry_typology(
            earlier, clustering, nomenclature, settings.tree, settings.clusters
        )
    study = Study(settings, blocks, evolution, classes, clustering, typology)
    study = replace(study, land_take=_land_take(study, earlier, progress.part(0.6, 0.9)))
    return _renew_additions(study, earlier, progress.part(0.9, 1)) if earlier else study


def _land_take(study: Study, earlier: Study | None, progress: Progress) -> LandTake | None:
    """Take the built-up edge's own or, for blocks that came with classes, measure it."""
    if study.classes.model or study.is_of_lines:
        return study.blocks.land_take

    def built(of: Study) -> Flags:
        chosen = of.settings.tree.artificial or of.nomenclature.artificial
        return artificial_paths(of.clustering, chosen)

    flags = built(study)
    known = earlier if earlier and earlier.evolution is study.evolution else None
    if known and known.land_take and np.array_equal(flags, built(known)):
        return known.land_take
    part = progress.part(0, 1, tr("Measuring the land taken"))
    of_parcels = study.blocks.row_by_row and study.nomenclature.key == "parcels"
    return land_take_of_pieces(study.evolution, flags, of_parcels, part) if flags.any() else None


def _renew_additions(study: Study, earlier: Study, progress: Progress) -> Study:
    """Find episodes and reused clusters anew if their inputs changed. What cannot be, goes."""
    episode_set, reuse = earlier.episode_set, earlier.reuse
    if episode_set and episode_set.settings.measure not in study.blocks.surveys[0].measures:
        episode_set = None
    if episode_set and study.evolution is not earlier.evolution:
        episode_set = outline_episodes(
            study.blocks, study.evolution, episode_set.settings, progress.part(0, 0.5)
        )
    if reuse and study.histories is not earlier.histories:
        try:
            reuse = reuse_typology(study, reuse.reference, progress.part(0.5, 1))
        except StudyError:
            reuse = None
    return replace(study, episode_set=episode_set, reuse=reuse, report=earlier.report)


def _group(
    settings: TreeSettings,
    blocks: Blocks,
    evolution: Evolution,
    classes: Classes,
    earlier: Study | None,
    progress: Progress,
) -> Clustering:
    histories = None
    same = earlier and evolution is earlier.evolution and classes.codes == earlier.classes.codes
    if earlier and same and (blocks is earlier.blocks or not settings.measures):
        before = earlier.settings.tree
        if settings == replace(before, pairs=settings.pairs, artificial=settings.artificial):
            return earlier.clustering
        if (settings.paths, settings.measures) == (before.paths, before.measures):
            histories = earlier.histories
    part = progress.part(0, 0.2, tr("Listing the histories"))
    histories = histories or _list_histories(settings, blocks, evolution, classes, part)
    part = progress.part(0.2, 1, tr("Comparing the histories"))
    return cluster_histories(histories, blocks, evolution, nomenclature_of(classes), settings, part)


def _list_histories(
    settings: TreeSettings,
    blocks: Blocks,
    evolution: Evolution,
    classes: Classes,
    progress: Progress,
) -> Histories:
    if not settings.measures:
        return list_histories(evolution, classes.codes, settings.paths, progress)
    values = [
        np.column_stack([survey.measures[name] for name in settings.measures])
        for survey in blocks.surveys
    ]
    return list_series(evolution, classes.codes, values, progress)


def _still_meant(corrections: Sequence[Correction], classes: Classes) -> tuple[Correction, ...]:
    """Set aside the corrections made in another nomenclature than the new run's."""
    nomenclature = nomenclature_of(classes)
    return tuple(c if c.code in nomenclature.classes else replace(c, row=-1) for c in corrections)


def _check_comparable(settings: Settings, blocks: Blocks, classes: Classes) -> None:
    for name in settings.tree.measures:
        check_measure(blocks, name)
    if settings.tree.measures:
        return
    dissimilarity = settings.tree.dissimilarity or nomenclature_of(classes).dissimilarity
    for date, codes in zip(classes.dates, classes.codes):
        lacking = dissimilarity.lacking(sorted(classes.known.intersection(codes)))
        if lacking:
            layers = (c.name for c in settings.blocks.layers if c.date == date and c.class_field)
            raise StudyError(
                tr(
                    "“{source}” has classes that the dissimilarity lacks: {codes}.",
                    source=next(layers, classes.model or date),
                    codes=listed(lacking),
                ),
                tr("Correct these codes, or choose a dissimilarity file that includes them."),
            )
