"""Derived fields, read back as the probability that a bare regression gives."""

import math

import pytest

from support.pmml import document, load, model

NAN = math.nan
X, Y = '<FieldRef field="x"/>', '<FieldRef field="y"/>'
COLUMNS = {"x": [-2, 0, 3, NAN], "y": [4, 4, 4, 4]}
POINTS = "".join(f'<LinearNorm orig="{x}" norm="{y}"/>' for x, y in ((-1, 0), (1, 1), (2, 3)))


def apply(function, *arguments, options=""):
    return f'<Apply function="{function}" {options}>{"".join(arguments)}</Apply>'


def constant(value):
    return f"<Constant>{value}</Constant>"


BINS = (
    '<Discretize field="x" defaultValue="other" mapMissingTo="none">'
    '<DiscretizeBin binValue="minus"><Interval closure="openOpen" rightMargin="0"/></DiscretizeBin>'
    '<DiscretizeBin binValue="small">'
    '<Interval closure="closedOpen" leftMargin="0" rightMargin="3"/>'
    "</DiscretizeBin></Discretize>"
)
DICTIONARY = (
    f'<DerivedField name="bin" dataType="string">{BINS}</DerivedField>'
    '<DefineFunction name="twice"><ParameterField name="y"/>'
    f"{apply('+', Y, Y)}</DefineFunction>"
)
LOOKUP = (
    '<MapValues outputColumn="data:output" defaultValue="9" xmlns:data="urn:data">'
    '<FieldColumnPair field="bin" column="data:input"/><InlineTable>'
    "<row><data:input>minus</data:input><data:output>1</data:output></row>"
    "<row><data:input>none</data:input><data:output>2</data:output></row>"
    "</InlineTable></MapValues>"
)
CASES = [
    ('<FieldRef field="x" mapMissingTo="7"/>', [-2, 0, 3, 7]),
    ('<NormDiscrete field="x" value="3"/>', [0, 0, 1, NAN]),
    (f'<NormContinuous field="x">{POINTS}</NormContinuous>', [-0.5, 0.5, 5, NAN]),
    (
        f'<NormContinuous field="x" outliers="asExtremeValues">{POINTS}</NormContinuous>',
        [0, 0.5, 3, NAN],
    ),
    (
        f'<NormContinuous field="x" outliers="asMissingValues">{POINTS}</NormContinuous>',
        [NAN, 0.5, NAN, NAN],
    ),
    ('<NormDiscrete field="bin" value="small"/>', [0, 1, 0, 0]),
    (LOOKUP, [1, 9, 9, 2]),
    (apply("/", Y, X), [-2, NAN, 4 / 3, NAN]),
    (
        apply("/", Y, X, options='invalidValueTreatment="asMissing" defaultValue="5"'),
        [-2, 5, 4 / 3, 5],
    ),
    (apply("*", X, Y, options='mapMissingTo="1"'), [-8, 0, 12, 1]),
    (apply("min", X, Y), [-2, 0, 3, 4]),
    (apply("avg", X, Y), [1, 2, 3.5, 4]),
    (apply("x-ln1p", apply("abs", X)), [math.log(3), 0, math.log(4), NAN]),
    (apply("isMissing", X), [0, 0, 0, 1]),
    (apply("isIn", X, constant(0), constant(3)), [0, 1, 1, NAN]),
    (
        apply("if", apply("greaterThan", X, constant(0)), apply("ln", X), Y),
        [4, 4, math.log(3), NAN],
    ),
    (apply("equal", apply("uppercase", '<FieldRef field="bin"/>'), constant("NONE")), [0, 0, 0, 1]),
    (apply("twice", X), [-4, 0, 6, NAN]),
]


def showing(expression):
    body = model(
        "RegressionModel",
        f'<LocalTransformations><DerivedField name="z" dataType="double">{expression}',
        '</DerivedField></LocalTransformations><RegressionTable intercept="0" targetCategory="a">',
        '<NumericPredictor name="z" coefficient="1"/></RegressionTable>',
        '<RegressionTable intercept="0" targetCategory="b"/>',
    )
    return document(body, dictionary=DICTIONARY)


@pytest.mark.parametrize(("expression", "expected"), CASES, ids=range(len(CASES)))
def test_an_expression_gives_what_the_specification_says(tmp_path, expression, expected):
    shares = load(tmp_path, showing(expression)).probabilities(COLUMNS)
    assert shares[:, 0].tolist() == pytest.approx(expected, nan_ok=True)
