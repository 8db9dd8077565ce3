"""The methods give the formulas of this run, and those formulas give its numbers."""

import re
from itertools import product

import numpy as np
import pytest
from lxml import etree
from reports import Composed
from tables import METHODS, correlated, panel, z_of

import pcarank
from pcarank.core.conventions import CONVENTIONS
from pcarank.report.formula import mathml, omml, plain


def test_one_formula_in_three_notations():
    source = r"g_j = \frac{\sum_{k=1}^p{\abs{b_jk}}}{\sqrt{n − 1}}"
    assert plain(source) == "g[j] = (Σ[k=1…p] |b[jk]|) / (√(n − 1))"
    page = etree.fromstring(mathml(source))
    assert "".join(page.find("mfrac//munderover").itertext()) == "∑k=1p"
    word = etree.fromstring(f'<x xmlns:m="m" xmlns:w="w">{omml(source)}</x>')
    assert "".join(word.find("{m}f/{m}num/{m}nary/{m}e/{m}d").itertext()) == "bjk"
    assert "".join(word.find("{m}f/{m}den/{m}rad/{m}e").itertext()) == "n−1"


@pytest.mark.parametrize(
    ("convention", "method", "rotation"),
    list(product(CONVENTIONS, ["abs", "squared"], ["varimax", "none"])),
)
def test_the_stated_weighting_gives_the_weights(convention, method, rotation):
    options = {"convention": convention, "method": method, "rotation": rotation}
    result = pcarank.evaluate(correlated(), components=3, **options)
    report = Composed(result)
    stated = re.search(r"g_j = \\sum_\{k=1\}\^K\{(\w)_k (\\abs\{)?(\w)_jk", report.formulas)
    share, absolute, letter = stated.groups()
    matrix = {"a": result.loadings, "b": result.rotated_loadings, "u": result.eigenvectors}[letter]
    shares = result.variance[{"v": "rotated_variance", "η": "share"}[share]].to_numpy()[:3]
    g = (matrix.abs() if absolute else matrix**2) @ shares
    np.testing.assert_allclose(g / g.sum(), result.weights)
    assert ("varimax with Kaiser" in report.text) == (rotation == "varimax")


@pytest.mark.parametrize(("convention", "method"), list(product(CONVENTIONS, METHODS[3:])))
def test_the_stated_blend_gives_the_scores(convention, method):
    result = pcarank.evaluate(correlated(), components=3, convention=convention, method=method)
    pattern = r"S_i = \\frac\{\\sum_\{k=1\}\^K\{(\w)_k \\(\w)C_ik\}\}\{\\sum_\{k=1\}\^(\w)"
    share, letter, last = re.search(pattern, Composed(result).formulas).groups()
    shares = result.variance[{"v": "rotated_variance", "λ": "eigenvalue"}[share]].to_numpy()
    scores = result.component_scores if letter == "P" else result.factor_scores
    total = shares[:3].sum() if last == "K" else shares.sum()
    np.testing.assert_allclose(scores @ shares[:3] / total, result.scores)


@pytest.mark.parametrize("method", METHODS)
def test_the_written_out_equations_give_the_components_and_the_score(method):
    frame = correlated(m=8)
    result = pcarank.evaluate(frame, method=method)
    terms = re.findall(r"(−?) ?([\d.]+) z_\d", Composed(result).formulas)
    coefficients = np.reshape([float(size) * (-1 if sign else 1) for sign, size in terms], (-1, 8))
    expected = result.component_ranks.loc[frame.index].iloc[:, ::2]
    np.testing.assert_allclose(z_of(frame) @ coefficients.T, expected, atol=1e-3)


@pytest.mark.parametrize(
    ("options", "stated"),
    [
        ({"directions": {"x0": "-"}}, "y_ij = −x_ij"),
        ({"directions": {"x0": 10}}, r"\abs{x_ij − t_j}"),
        ({"directions": {"x0": (9, 11)}}, "L_j − x_ij"),
        ({"unscaled": True}, "The covariance matrix"),
        ({"unscaled": ["x1"]}, "“x1” were centred but not scaled"),
        ({"unscaled": ["x1"], "convention": "mathmodels"}, "neither centred nor scaled"),
        ({"convention": "princomp"}, r"r_jl = \frac{1}{n}"),
        ({"components": 1}, "A single component needs no rotation."),
        ({"components": "91.5%"}, "reaches 91.5%"),
        ({"components": "kaiser"}, "retained by Kaiser’s criterion"),
        ({"components": "elbow"}, "up to the elbow"),
        ({"components": "parallel", "seed": 7}, "(seed 7)"),
        ({"components": "all"}, "non-zero eigenvalue"),
        ({"method": "oecd"}, r"\max_{1≤k≤K} b_jk^2"),
        ({"row_weights": "x5"}, "ω_i z_ij z_il"),
        ({"row_weights": "x5", "grades": 5}, "weighted quantiles into 5 grades"),
        ({"grades": [40, 72.5]}, "cut at 40 and 72.5 into 3 grades"),
    ],
)
def test_a_step_is_stated_only_where_it_was_taken(options, stated):
    plainest = Composed(pcarank.evaluate(correlated()))
    result = pcarank.evaluate(correlated(), **options)
    report, chinese = Composed(result), Composed(result, "zh")
    assert stated in report.text + report.formulas
    assert stated not in plainest.text + plainest.formulas
    assert chinese.formulas == report.formulas
    assert not re.search("[a-z]+ [a-z]+ [a-z]+", chinese.text)


@pytest.mark.parametrize(
    ("missing", "stated"),
    [
        ("skip", "One further row had missing values"),
        ("mean", "by the indicator’s mean"),
        ("median", "by the indicator’s median"),
        ("interpolate", "interpolated linearly"),
    ],
)
def test_missing_values_and_pooling_are_stated(missing, stated):
    frame = panel()
    frame.loc[2, "x1"] = np.nan
    text = Composed(pcarank.evaluate(frame, missing=missing)).text
    assert stated in text
    assert "All periods were pooled in one fit" in text
    assert "ranked within each period" in text
