"""Small PMML documents, written inline."""

from urban_fabric.core.formats.pmml import read_model

TRUE = "<True/>"


def number_field(name, inside="", data_type="double"):
    return (
        f'<DataField name="{name}" optype="continuous" dataType="{data_type}">{inside}</DataField>'
    )


def text_field(name, *values):
    listed = "".join(f'<Value value="{value}"/>' for value in values)
    return f'<DataField name="{name}" optype="categorical" dataType="string">{listed}</DataField>'


def compare(field, operator, value):
    return f'<SimplePredicate field="{field}" operator="{operator}" value="{value}"/>'


def node(score, predicate=TRUE, *children):
    return f'<Node score="{score}">{predicate}{"".join(children)}</Node>'


def model(tag, *inside, function="classification", schema="", **attributes):
    settings = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return (
        f'<{tag} functionName="{function}"{settings}><MiningSchema>{schema}'
        f'<MiningField name="class" usageType="target"/></MiningSchema>{"".join(inside)}</{tag}>'
    )


def split(field, value, low="low", high="high"):
    """The root of a tree with one split."""
    halves = (
        node(low, compare(field, "lessOrEqual", value)),
        node(high, compare(field, "greaterThan", value)),
    )
    return node(low, TRUE, *halves)


def ensemble(method, *members, weights=None, options="", inside="", **attributes):
    segments = "".join(
        f'<Segment weight="{weight}">{TRUE}{member}</Segment>'
        for member, weight in zip(members, weights or [1] * len(members))
    )
    segmentation = (
        f'<Segmentation multipleModelMethod="{method}" {options}>{segments}</Segmentation>'
    )
    return model("MiningModel", inside, segmentation, **attributes)


def document(body, fields=None, dictionary=""):
    fields = (
        number_field("x") + number_field("y") + text_field("class") if fields is None else fields
    )
    return (
        '<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4"><Header/>'
        f"<DataDictionary>{fields}</DataDictionary>"
        f"<TransformationDictionary>{dictionary}</TransformationDictionary>{body}</PMML>"
    )


def load(folder, text):
    path = folder / "model.pmml"
    path.write_text(text, encoding="utf-8")
    return read_model(path)
