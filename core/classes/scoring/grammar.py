"""The PMML elements that we evaluate, and where each may stand. Any other is refused."""

PREDICATES = ("SimplePredicate", "SimpleSetPredicate", "CompoundPredicate", "True", "False")
EXPRESSIONS = (
    *("Constant", "FieldRef", "Apply", "NormContinuous"),
    *("NormDiscrete", "Discretize", "MapValues"),
)
MODELS = ("TreeModel", "RuleSetModel", "RegressionModel", "GeneralRegressionModel", "MiningModel")
RULES = ("SimpleRule", "CompoundRule")

DESCRIPTIONS = frozenset(
    (
        *("Header", "Extension", "MiningBuildTask", "ModelStats", "ModelExplanation"),
        *("ModelVerification", "Partition", "PCovMatrix", "Taxonomy", "Decisions"),
    )
)
"""These tell how a model was made, and have no bearing on the class that it gives."""

_IN_ANY_MODEL = ("MiningSchema", "Output", "Targets", "LocalTransformations")

CHILDREN: dict[str, tuple[str, ...]] = {
    "PMML": ("DataDictionary", "TransformationDictionary", *MODELS),
    "DataDictionary": ("DataField",),
    "DataField": ("Interval", "Value"),
    "TransformationDictionary": ("DefineFunction", "DerivedField"),
    "LocalTransformations": ("DerivedField",),
    "DefineFunction": ("ParameterField", *EXPRESSIONS),
    "DerivedField": ("Interval", "Value", *EXPRESSIONS),
    "Apply": EXPRESSIONS,
    "NormContinuous": ("LinearNorm",),
    "Discretize": ("DiscretizeBin",),
    "DiscretizeBin": ("Interval",),
    "MapValues": ("FieldColumnPair", "InlineTable"),
    "InlineTable": ("row",),
    "MiningSchema": ("MiningField",),
    "Output": ("OutputField",),
    "OutputField": ("Value", *EXPRESSIONS),
    "Targets": ("Target",),
    "Target": ("TargetValue",),
    "CompoundPredicate": PREDICATES,
    "SimpleSetPredicate": ("Array",),
    "TreeModel": (*_IN_ANY_MODEL, "Node"),
    "Node": ("Node", "ScoreDistribution", *PREDICATES),
    "RuleSetModel": (*_IN_ANY_MODEL, "RuleSet"),
    "RuleSet": ("RuleSelectionMethod", "ScoreDistribution", *RULES),
    "SimpleRule": ("ScoreDistribution", *PREDICATES),
    "CompoundRule": (*PREDICATES, *RULES),
    "RegressionModel": (*_IN_ANY_MODEL, "RegressionTable"),
    "RegressionTable": ("NumericPredictor", "CategoricalPredictor", "PredictorTerm"),
    "PredictorTerm": ("FieldRef",),
    "GeneralRegressionModel": (
        *_IN_ANY_MODEL,
        *("ParameterList", "FactorList", "CovariateList", "PPMatrix", "ParamMatrix"),
    ),
    "ParameterList": ("Parameter",),
    "FactorList": ("Predictor",),
    "CovariateList": ("Predictor",),
    "PPMatrix": ("PPCell",),
    "ParamMatrix": ("PCell",),
    "MiningModel": (*_IN_ANY_MODEL, "Segmentation"),
    "Segmentation": ("Segment",),
    "Segment": ("VariableWeight", *PREDICATES, *MODELS),
}


def may_hold(parent: str, child: str) -> bool:
    """Tell whether we evaluate this child there. A table's `row` names its cells freely."""
    return parent == "row" or child in CHILDREN.get(parent, ())
