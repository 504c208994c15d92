"""Everything that the user decides before the tree is built, as one serialisable object."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

from ..classes.dissimilarity import Dissimilarity
from ..evolution.result import PathRule
from ..inputs.choices import BlockSettings, LayerChoice, Role, Undated


class Weighting(str, Enum):
    """What a history counts for."""

    PATHS = "paths"
    HECTARES = "hectares"


@dataclass(frozen=True)
class TreeSettings:
    """What can be changed in an open study, since it touches no geometry."""

    paths: PathRule = PathRule.SAME_GROUND
    dissimilarity: Dissimilarity | None = None
    """If None, the nomenclature's own."""
    timing: float = 0.0
    """λ: how much the year of a change counts, beside its kind."""
    measures: tuple[str, ...] = ()
    """If any, these measures are compared in place of classes."""
    window: int | None = None
    """How many dates apart two compared measures may lie."""
    linkage: str = "average"
    weighting: Weighting = Weighting.HECTARES
    only_changed: bool = True
    leave_out_networks: bool = False
    pairs: tuple[tuple[tuple[str, ...], tuple[str, ...], bool], ...] = ()
    """Pairs of histories that the planner marked as alike or not, to teach the dissimilarity."""
    artificial: tuple[str, ...] = ()
    """The classes that count as built-up in land take; if none, the nomenclature's own."""


@dataclass(frozen=True)
class Settings:
    """A whole study's settings."""

    blocks: BlockSettings = field(default_factory=BlockSettings)
    tolerance: float | None = None
    """In metres; automatic if None."""
    model: str = ""
    """The path of a PMML file; if empty, the default model."""
    model_fields: dict[str, str] = field(default_factory=dict)
    """The measure that feeds each of the model's fields, where their names differ."""
    tree: TreeSettings = field(default_factory=TreeSettings)
    clusters: int | None = None
    """How many clusters to start from; if None, the suggested typology."""
    equal_stripes: bool = False
    """Whether any path stripes a whole block, in equal parts, as published."""
    from_format_1: bool = False
    """Whether they were saved in format 1, whose defaults a new run replaces."""

    def renewed(self) -> Settings:
        """Give the settings for a new run."""
        tree = replace(self.tree, weighting=TreeSettings.weighting, only_changed=True)
        return replace(self, tree=tree, from_format_1=False) if self.from_format_1 else self

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Settings:
        """Undo `dataclasses.asdict`, after JSON has made lists of tuples and text of enums."""
        blocks, tree = _read_blocks(saved["blocks"]), _read_tree(saved["tree"])
        return cls(**{"from_format_1": True, **saved, "blocks": blocks, "tree": tree})


def _read_blocks(saved: Mapping[str, Any]) -> BlockSettings:
    return replace(
        BlockSettings(**saved),
        layers=tuple(map(_read_choice, saved["layers"])),
        dates=tuple(saved["dates"]),
        undated=Undated(saved["undated"]),
    )


def _read_choice(saved: Mapping[str, Any]) -> LayerChoice:
    values = {key: as_tuples(value) for key, value in saved.items()}
    return LayerChoice(**{**values, "role": Role(saved["role"])})


def _read_tree(saved: Mapping[str, Any]) -> TreeSettings:
    table = saved["dissimilarity"]
    return replace(
        TreeSettings(**saved),
        paths=PathRule(saved["paths"]),
        dissimilarity=table and Dissimilarity(tuple(table["codes"]), as_tuples(table["values"])),
        measures=tuple(saved["measures"]),
        weighting=Weighting(saved["weighting"]),
        pairs=as_tuples(saved["pairs"]),
        artificial=tuple(saved.get("artificial", ())),
    )


def as_tuples(value: Any) -> Any:
    """Turn JSON's nested lists back into the tuples that they were."""
    return tuple(map(as_tuples, value)) if isinstance(value, list) else value
