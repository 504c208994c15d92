"""Models laid out as sklearn2pmml lays them out give scikit-learn's own results."""

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier

from support.pmml import TRUE, compare, document, ensemble, load, model, number_field, text_field

RNG = np.random.default_rng(0)
TRAINING, TRIAL = RNG.normal(size=(400, 3)), RNG.normal(size=(2000, 3))
LABELS = np.array(list("abc"))[(TRAINING + RNG.normal(size=(400, 3))).argmax(axis=1)]
FIELDS = "".join(number_field(f"x{i}", data_type="float") for i in range(3))
DOUBLES = "".join(
    f'<DerivedField name="double(x{i})" dataType="double"><FieldRef field="x{i}"/></DerivedField>'
    for i in range(3)
)


def nodes(tree, index=0, predicate=TRUE):
    values, left = tree.value[index, 0].tolist(), tree.children_left[index]
    if left >= 0:
        test = compare(f"double(x{tree.feature[index]})", "lessOrEqual", tree.threshold[index])
        children = nodes(tree, left, test) + nodes(tree, tree.children_right[index])
        return f"<Node>{predicate}{children}</Node>"
    if len(values) == 1:
        return f'<Node score="{values[0]}">{predicate}</Node>'
    counts = (f'<ScoreDistribution value="{c}" recordCount="{n}"/>' for c, n in zip("abc", values))
    return f"<Node>{predicate}{''.join(counts)}</Node>"


def check(folder, body, reference):
    classifier = load(folder, document(body, FIELDS + text_field("class", *"abc"), DOUBLES))
    columns = {f"x{i}": TRIAL[:, i] for i in range(3)}
    assert np.allclose(classifier.probabilities(columns), reference.predict_proba(TRIAL))
    assert classifier.predict(columns) == reference.predict(TRIAL).tolist()


def test_a_random_forest(tmp_path):
    forest = RandomForestClassifier(10, min_samples_leaf=3, random_state=0).fit(TRAINING, LABELS)
    trees = [model("TreeModel", nodes(member.tree_)) for member in forest.estimators_]
    check(tmp_path, ensemble("average", *trees), forest)


@pytest.mark.parametrize("rate", [0.1, 1])
def test_gradient_boosting_as_a_chain_of_models(tmp_path, rate):
    boosted = GradientBoostingClassifier(n_estimators=8, learning_rate=rate).fit(TRAINING, LABELS)
    sums, tables = [], []
    for label, members in zip("abc", boosted.estimators_.T):
        trees = [model("TreeModel", nodes(each.tree_), function="regression") for each in members]
        start = np.log(np.mean(label == LABELS))
        inside = (
            f'<Output><OutputField name="sum({label})" dataType="double"/></Output><Targets>'
            f'<Target rescaleFactor="{rate}" rescaleConstant="{start}"/></Targets>'
        )
        sums.append(ensemble("sum", *trees, function="regression", inside=inside))
        tables.append(
            f'<RegressionTable intercept="0" targetCategory="{label}">'
            f'<NumericPredictor name="sum({label})" coefficient="1"/></RegressionTable>'
        )
    last = model("RegressionModel", *tables, normalizationMethod="softmax")
    check(tmp_path, ensemble("modelChain", *sums, last), boosted)
