"""Compiles a whole PMML document, model within model."""

from __future__ import annotations

from ...common.errors import StudyError
from ...common.i18n import tr
from ...common.progress import Progress
from .element import Element
from .ensembles import Segment, combine_segments, method_of
from .expressions import derived_scope
from .grammar import MODELS
from .inputs import input_scope, is_target, listed_values, schema_scope
from .outputs import define_outputs, with_targets
from .predicates import predicate_of
from .regression import compile_general_regression, compile_regression
from .rules import compile_rules
from .scope import Document, Scope
from .scores import Scorer, classifies
from .trees import compile_tree


def first_model(root: Element) -> Element:
    """Give the model that a document is scored with, which must give classes."""
    scorable = [model for model in root.all(*MODELS) if model.get("isScorable") != "false"]
    if not scorable:
        raise StudyError(
            tr("The file holds no model that can be run."),
            tr("Export a decision tree, a rule set, a regression or an ensemble of them."),
        )
    if not classifies(scorable[0]):
        raise StudyError(
            tr("The model predicts a number, not a class."),
            tr("Train it with the class as a text or category column, and export it again."),
        )
    return scorable[0]


def compile_document(root: Element, progress: Progress) -> tuple[Document, Scorer]:
    """Compile a document's model, and gather the inputs, fields and classes that it uses."""
    model, dictionary = first_model(root), root.inside("TransformationDictionary")
    document = Document(
        data_fields={field["name"]: field for field in root.inside("DataDictionary")},
        functions={item["name"]: item for item in dictionary if item.tag == "DefineFunction"},
        progress=progress,
    )
    schema = model.inside("MiningSchema")
    targets = [entry["name"] for entry in schema if is_target(entry)]
    if len(targets) > 1:
        raise model.unsupported(f"({', '.join(targets)})")
    for name in document.data_fields.keys() & targets:
        for label in listed_values(document.data_fields[name]):
            document.class_index(label)
    scope = derived_scope(input_scope(document, model), dictionary)
    derived = [entry for entry in schema if entry["name"] not in document.data_fields]
    return document, _model(model, schema_scope(scope, derived), scope.inner())


def _model(model: Element, given: Scope, outputs: Scope) -> Scorer:
    """Compile a model over the fields given to it, and define its output fields in `outputs`."""
    scope = derived_scope(given, model.inside("LocalTransformations"))
    score = with_targets(model, _COMPILERS[model.tag](model, scope), scope.document)
    define_outputs(model, score, scope, outputs)
    return score


def _compile_ensemble(model: Element, scope: Scope) -> Scorer:
    segmentation, is_class = model.one("Segmentation"), classifies(model)
    is_chain = method_of(segmentation, is_class) == "modelChain"
    segments = []
    for segment in segmentation.children:
        inner, predicate = segment.one(*MODELS), predicate_of(segment, scope)
        outputs = scope if is_chain else scope.inner()
        score = _model(inner, schema_scope(scope, inner.inside("MiningSchema")), outputs)
        weights = [outputs.field(weight).numeric() for weight in segment.all("VariableWeight")]
        segments.append(
            Segment(
                predicate,
                score,
                classifies(inner),
                segment.number("weight", 1),
                weights[0] if weights else None,
            )
        )
    return combine_segments(segmentation, segments, is_class, scope.document)


_COMPILERS = {
    "TreeModel": compile_tree,
    "RuleSetModel": compile_rules,
    "RegressionModel": compile_regression,
    "GeneralRegressionModel": compile_general_regression,
    "MiningModel": _compile_ensemble,
}
