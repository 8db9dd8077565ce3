"""Hierarchies of any depth, against one analysis after another."""

import numpy as np
import pandas as pd
import pytest
from reports import FORMATS, Composed, opened, text_of
from tables import EXAMPLES, correlated, z_of

import pcarank
from pcarank import DataError, evaluate

FRAME = correlated(60, 12, factors=3)
TREE = {
    "A": {"A1": ["x0", "x1", "x2"], "A2": {"A21": ["x3", "x4"], "A22": ["x5"]}},
    "B": ["x6", "x7", {"B1": ["x8", "x9"]}],
    "C": ["x10", "x11"],
}


def by_hand(members, options, found):
    scaling = options.get("scaling", "zscore")

    def scaled(x):
        return z_of(x) if scaling == "zscore" else (x - x.min()) / (x.max() - x.min())

    children = {}
    for member in [members] if isinstance(members, dict) else members:
        if isinstance(member, str):
            children[member] = scaled(FRAME[member])
            continue
        for name, below in member.items():
            found[name] = by_hand(below, options, found)
            children[name] = scaled(found[name]) if options["rescale_dimensions"] else found[name]
    children = pd.DataFrame(children)
    if children.shape[1] == 1:
        return children.iloc[:, 0]
    return children @ evaluate(children, method=options["method"], scaling=scaling).coefficients


@pytest.mark.parametrize("method", ["abs", "factor", "equal"])
@pytest.mark.parametrize("scaling", ["zscore", "minmax"])
@pytest.mark.parametrize("rescale", [True, False])
def test_each_node_applies_the_method_to_its_children(method, scaling, rescale, tmp_path):
    options, found = {"method": method, "scaling": scaling, "rescale_dimensions": rescale}, {}
    result = evaluate(FRAME, dimensions=TREE, **options)
    found["score"] = by_hand(TREE, options, found)
    expected = pd.DataFrame(found).loc[result.ranking.index]
    np.testing.assert_allclose(result.ranking[list(found)], expected, atol=1e-10)
    np.testing.assert_allclose(result.contributions.sum(axis=1), result.scores, atol=1e-10)
    shares = result.weights_by_dimension
    np.testing.assert_allclose(shares.iloc[:, :-1].prod(axis=1), shares["weight"])
    np.testing.assert_allclose(
        result.hierarchy.loc["A2", "weight"], result.weights["x3":"x5"].sum()
    )
    result.model.save(tmp_path / "m.json")
    scored = pcarank.load_model(tmp_path / "m.json").score(FRAME)
    pd.testing.assert_frame_equal(scored, result.ranking)
    checks = result.robustness(10)
    assert checks.methods[method].tolist() == result.ranking["rank"].tolist()
    assert checks.influential_rows["weight_change"].abs().max() > 0 or method == "equal"


def test_given_weights_multiply_down_the_tree():
    weights = {"A": 2, "B": 1, "C": 1, "A1": 3, "A2": 1}
    result = evaluate(
        FRAME, dimensions=TREE, dimension_weights=weights, method="equal", rescale_dimensions=False
    )
    np.testing.assert_allclose(result.weights[["x0", "x3", "x8"]], [1 / 8, 1 / 32, 1 / 24])
    assert result.dimension_weights[["A", "A1"]].tolist() == [0.5, 0.75]


def test_the_saved_study_holds_the_tree(tmp_path):
    result = evaluate(FRAME, dimensions=TREE)
    (tmp_path / "s.toml").write_text(result.to_toml(), encoding="utf-8")
    again = evaluate(**pcarank.load_spec(tmp_path / "s.toml", FRAME))
    pd.testing.assert_frame_equal(again.ranking, result.ranking)
    assert "A21" in opened(result, "html").text_content()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"dimensions": {"A": {"A": ["x0"]}}}, 'Two dimensions are called "A"'),
        ({"dimensions": TREE, "dimension_weights": {"A1": 1}}, "A2"),
        ({"dimensions": TREE, "dimension_weights": {"B1": 1}}, "beside"),
        ({"dimensions": {**TREE, "D": {"D1": ["x0"]}}}, "x0"),
    ],
)
def test_refusals(options, said):
    with pytest.raises(DataError, match=said):
        evaluate(FRAME, **options)


@pytest.mark.parametrize("file_format", FORMATS)
def test_the_report_of_three_levels_has_labels_units_and_weights_that_multiply(file_format):
    result = evaluate(**pcarank.load_spec(EXAMPLES / "cities.toml"))
    text = text_of(opened(result, file_format, "zh"))
    assert all(word in text for word in ("三级指标", "万人执业医师数", "微克/立方米", "组合权重"))
    table = Composed(result, "zh", file_format=file_format).tables["指标权重"]
    first, second, third, final = (table.columns[k].values for k in (1, 3, 5, -2))
    np.testing.assert_allclose(first * second * third, final)
    labels = [label.get_text() for label in result.plot("weights", lang="zh").get_yticklabels()]
    assert "养老保险参保率（%）" in labels
