"""Everything that the user decides before the tree is built, as one serialisable object."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from enum import Enum
from typing import Any

from ..blocks.choices import BlockSettings, LayerChoice, Role, Undated
from ..classes.dissimilarity import Dissimilarity
from ..evolution.result import PathRule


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
    weighting: Weighting = Weighting.PATHS
    only_changed: bool = False
    leave_out_networks: bool = False
    pairs: tuple[tuple[tuple[str, ...], tuple[str, ...], bool], ...] = ()
    """Pairs of histories that the planner marked as alike or not, to teach the dissimilarity."""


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
    """How many clusters to start from; if None, the suggested number."""

    def to_json(self) -> str:
        """Write the settings as they are saved in a study."""
        return json.dumps(asdict(self), ensure_ascii=False, indent=1)

    @classmethod
    def from_json(cls, text: str) -> Settings:
        """Read what `to_json` wrote."""
        saved = json.loads(text)
        blocks, tree = saved["blocks"], saved["tree"]
        blocks.update(
            layers=tuple(LayerChoice(**{**c, "role": Role(c["role"])}) for c in blocks["layers"]),
            dates=tuple(blocks["dates"]),
            undated=Undated(blocks["undated"]),
        )
        table = tree["dissimilarity"]
        tree.update(
            paths=PathRule(tree["paths"]),
            dissimilarity=table
            and Dissimilarity(tuple(table["codes"]), as_tuples(table["values"])),
            measures=tuple(tree["measures"]),
            weighting=Weighting(tree["weighting"]),
            pairs=as_tuples(tree["pairs"]),
        )
        return cls(**{**saved, "blocks": BlockSettings(**blocks), "tree": TreeSettings(**tree)})


def as_tuples(value: Any) -> Any:
    """Turn JSON's nested lists back into the tuples that they were."""
    return tuple(map(as_tuples, value)) if isinstance(value, list) else value
