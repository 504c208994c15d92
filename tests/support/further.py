"""Studies with episodes, or with another study's clusters."""

from dataclasses import replace

from support.blocks import polygons
from support.layers import box
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.study.episodes import EpisodeSettings, outline_episodes
from urban_fabric.core.study.transfer import reference_of, reuse_typology


def counted(*series):
    """Make a row of 1 ha blocks, each with a series of `homes` from 2000 by decades."""
    return [
        polygons(
            Role.LABELLED,
            *((box(100 * i, 0, 100 * i + 100, 100), "C3", n) for i, n in enumerate(values)),
            fields=["kind:string", "homes:double"],
            date=2000 + 10 * step,
            class_field="kind",
        )
        for step, values in enumerate(zip(*series))
    ]


def with_fronts(study, measure="density", delta=0.5):
    settings = EpisodeSettings(measure, delta)
    return replace(
        study, episode_set=outline_episodes(study.blocks, study.evolution, settings, SILENT)
    )


def with_reuse(study, other, name="Other town"):
    return replace(study, reuse=reuse_typology(study, reference_of(other, name), SILENT))


def reused_codes(study):
    """Give each sequence's cluster in the other study; None if it is left out."""
    codes = [*(code for code, _, _ in study.reuse.labels), None]
    return {
        ">".join(s): codes[at] for s, at in zip(study.histories.sequences, study.reuse.of_history)
    }
