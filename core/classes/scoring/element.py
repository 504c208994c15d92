"""An element of a PMML document, whose accessors explain what is wrong with it."""

from __future__ import annotations

import math
from collections.abc import Collection

from ...common.errors import StudyError
from ...common.i18n import tr


class Element:
    """A tag with its attributes and children. A forest has a million, hence the slots."""

    __slots__ = ("attributes", "children", "line", "tag", "text")

    def __init__(self, tag: str, attributes: dict[str, str], line: int) -> None:
        self.tag = tag
        self.attributes = attributes
        self.line = line
        self.children: list[Element] = []
        self.text = ""

    def all(self, *tags: str) -> list[Element]:
        """List the children that have one of these tags."""
        return [child for child in self.children if child.tag in tags]

    def inside(self, holder: str) -> list[Element]:
        """List what an optional child, such as `Output`, holds."""
        return [inner for child in self.all(holder) for inner in child.children]

    def one(self, *tags: str) -> Element:
        """Give the only child that has one of these tags."""
        found = self.all(*tags)
        if len(found) != 1:
            raise self.damaged(" / ".join(tags))
        return found[0]

    def __getitem__(self, name: str) -> str:
        if name not in self.attributes:
            raise self.damaged(name)
        return self.attributes[name]

    def get(self, name: str, default: str | None = None) -> str | None:
        """Give an attribute that may be absent."""
        return self.attributes.get(name, default)

    def number(self, name: str, default: float | None = None) -> float:
        """Give a numeric attribute, which is required unless it has a default."""
        if default is not None and name not in self.attributes:
            return default
        text = self[name]
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if math.isnan(value):
            raise self.damaged(f'{name}="{text}"')
        return value

    def choice(self, name: str, options: Collection[str], default: str | None = None) -> str:
        """Give an attribute that is one of `options`; `x-` marks those newer than the document."""
        value = self[name] if default is None else self.attributes.get(name, default)
        if value.removeprefix("x-") not in options:
            raise self.unsupported(f'{name}="{value}"')
        return value.removeprefix("x-")

    def unsupported(self, part: str = "") -> StudyError:
        """Refuse this element, or a part of it, by name."""
        return StudyError(
            tr(
                "The model uses {element} (line {line}), which is not supported.",
                element=f"{self.tag} {part}".strip()[:200],
                line=self.line,
            ),
            tr("Export a decision tree, a rule set, a regression or an ensemble of them."),
        )

    def damaged(self, part: str) -> StudyError:
        """Name a part of this element that is absent or makes no sense."""
        return StudyError(
            tr(
                "In the model's {element} (line {line}), {part} is missing or wrong.",
                element=self.tag,
                line=self.line,
                part=part[:200],
            ),
            tr("Export the model again as PMML 3 or 4."),
        )


def too_large(limit: str) -> StudyError:
    """Refuse a model that passes a limit."""
    return StudyError(
        tr("The model is too large: the limit is {limit}.", limit=limit),
        tr("Train a simpler model, with fewer or shallower trees."),
    )
