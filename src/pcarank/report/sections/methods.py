"""The methods, with the formulas and settings of this run and no others."""

from collections.abc import Iterator

from pcarank.analysis import Analysis, ComponentTables
from pcarank.core.conventions import CONVENTIONS
from pcarank.messages import Text
from pcarank.report.draft import Draft
from pcarank.report.wording import listed, names, phrases, quoted
from pcarank.version import __version__

_says = phrases("report_methods")


def add_methods(draft: Draft) -> None:
    analysis = draft.analysis
    spec = analysis.spec
    draft.heading("methods")
    draft.paragraph(
        _says("software", version=__version__, method=_says(f"name_{spec.method}")),
        _says(f"convention_{spec.convention}"),
    )
    draft.subheading("preparation")
    draft.paragraph(*_sample(analysis))
    _directions(draft)
    _standardisation(draft)
    draft.subheading("extraction")
    stages = [*analysis.stages.values(), analysis.across_dimensions]
    analyses: list[ComponentTables] = [analysis]
    if spec.dimensions:
        analyses = [stage for stage in stages if stage is not None]
        draft.paragraph(_says("by_dimension"))
    is_rotated = any(tables.is_rotated for tables in analyses)
    _extraction(draft)
    _rotation(draft, is_rotated)
    draft.subheading("scoring")
    if spec.dimensions:
        draft.paragraph(_says("within_dimension"))
    (_blend_scores if spec.method in ("composite", "factor") else _weigh)(draft, is_rotated)
    if spec.dimensions:
        _across_dimensions(draft)
    _ranks(draft)


def _sample(analysis: Analysis) -> Iterator[Text]:
    yield _says("notation", rows=analysis.n_fitted, indicators=len(analysis.weights))
    if analysis.time is not None:
        yield _says("panel", time=quoted(analysis.time))
    n_missing, missing = int(analysis.descriptives["gaps"].sum()), analysis.spec.missing
    if n_missing and missing != "skip":
        yield _says(f"filled_{missing}")
    if skipped := analysis.n_rows - analysis.ranking["rank"].count():
        yield _says("skipped", count=skipped)
    if analysis.n_fitted < analysis.n_rows - skipped:
        yield _says("weightless")
    if not n_missing:
        yield _says("none_missing")
    if (constant := analysis.indicators["constant"]).any():
        yield _says("constant", names=names(constant.index[constant]))


def _directions(draft: Draft) -> None:
    directions = draft.analysis.indicators["direction"]
    if (directions == "benefit").all():
        draft.paragraph(_says("all_benefits"))
        return
    opening = [_says("directed"), *[_says("benefits")] * bool((directions == "benefit").any())]
    distances = {"target": r"\abs{x_ij − t_j}", "interval": r"\max(L_j − x_ij, 0, x_ij − H_j)"}
    for kind in ("cost", "target", "interval"):
        if len(members := directions.index[directions == kind]):
            draft.paragraph(*opening, _says(kind, names=names(members)))
            opening = []
            has_target = r"y_ij = 1 − \frac{d_ij}{\max_i d_ij}, \quad d_ij = "
            draft.equation(has_target + distances[kind] if kind in distances else "y_ij = −x_ij")


def _standardisation(draft: Draft) -> None:
    analysis = draft.analysis
    scaled, weights = analysis.indicators["scaled"], analysis.spec.row_weights
    weight = "" if weights is None else "ω_i "
    mean = rf"\bar{{y}}_j = \frac{{1}}{{n}} \sum_{{i=1}}^n{{{weight}y_ij}}"
    opening = [] if weights is None else [_says("row_weights", column=quoted(weights))]
    if scaled.any():
        squares = rf"\sum_{{i=1}}^n{{{weight}(y_ij − \bar{{y}}_j)^2}}"
        sd = rf"s_j = \sqrt{{\frac{{1}}{{{_divisor(analysis)}}} {squares}}}"
        draft.paragraph(*opening, _says("standardised"))
        draft.equation(rf"z_ij = \frac{{y_ij − \bar{{y}}_j}}{{s_j}}, \quad {mean}, \quad {sd}")
        opening = []
    if not scaled.all():
        centres = CONVENTIONS[analysis.spec.convention].centres_unscaled
        which = names(scaled.index[~scaled]) if scaled.any() else _says("every_indicator")
        draft.paragraph(*opening, _says("centred" if centres else "uncentred", names=which))
        draft.equation(rf"z_ij = y_ij − \bar{{y}}_j, \quad {mean}" if centres else "z_ij = y_ij")


def _extraction(draft: Draft) -> None:
    analysis = draft.analysis
    spec, convention = analysis.spec, CONVENTIONS[analysis.spec.convention]
    matrix = "covariance" if convention.centres_unscaled else "moments"
    if analysis.indicators["scaled"].all():
        matrix = "correlation"
    is_simple_sample = analysis.time is None and spec.row_weights is None
    tests = [_says("tests")] if is_simple_sample else [_says("tests"), _says("tests_approximate")]
    draft.paragraph(*tests, _says("decomposed", matrix=_says(f"matrix_{matrix}")))
    weight = "" if spec.row_weights is None else "ω_i "
    products = rf"\sum_{{i=1}}^n{{{weight}z_ij z_il}}"
    draft.equation(rf"r_jl = \frac{{1}}{{{_divisor(analysis)}}} {products}, \quad R u_k = λ_k u_k")
    signs = "signs_first" if convention.first_entry_signs else "signs_sum"
    draft.paragraph(_says(signs), _says("derived"))
    draft.equation(
        r"η_k = \frac{λ_k}{\sum_{l=1}^m{λ_l}}, \quad a_jk = u_jk \sqrt{λ_k}, \quad"
        r" F_ik = \sum_{j=1}^m{u_jk z_ij}"
    )


def _retention(analysis: Analysis) -> Iterator[Text]:
    rule = analysis.spec.components
    if isinstance(rule, float):
        yield _says("rule_share", share=f"{100 * rule:.6g}%")
    elif isinstance(rule, int):
        yield _says("rule_capped" if analysis.spec.dimensions else "rule_count", count=rule)
    else:
        yield _says(f"rule_{rule}", seed=analysis.spec.seed)
    if not analysis.spec.dimensions and rule != analysis.n_components:
        yield _says("kept", count=analysis.n_components)


def _rotation(draft: Draft, is_rotated: bool) -> None:
    analysis = draft.analysis
    spec, retention = analysis.spec, _retention(analysis)
    if not is_rotated:
        is_moot = spec.rotation == "varimax" and spec.method != "composite"
        draft.paragraph(*retention, _says("single" if is_moot else "unrotated"))
    elif CONVENTIONS[spec.convention].rotates_eigenvectors_as_in_r:
        draft.paragraph(*retention, _says("rotated_eigenvectors"))
        draft.equation("B = U T")
    else:
        draft.paragraph(*retention, _says("rotated"))
        draft.equation(r"B = A T, \quad v_k = \sum_{j=1}^m{b_jk^2}")


def _weigh(draft: Draft, is_rotated: bool) -> None:
    spec = draft.analysis.spec
    convention = CONVENTIONS[spec.convention]
    letter = "b" if is_rotated else "u" if convention.rotates_eigenvectors_as_in_r else "a"
    share = "v_k" if is_rotated and not convention.weighs_by_unrotated_shares else "η_k"
    importance = {
        "abs": rf"\sum_{{k=1}}^p{{{share} \abs{{{letter}_jk}}}}",
        "squared": rf"\sum_{{k=1}}^p{{{share} {letter}_jk^2}}",
        "oecd": rf"\max_{{1≤k≤p}} {letter}_jk^2",
    }[spec.method]
    draft.paragraph(_says(f"method_{spec.method}"))
    draft.equation(rf"g_j = {importance}, \quad w_j = \frac{{g_j}}{{\sum_{{l=1}}^m{{g_l}}}}")
    draft.paragraph(_says("weighted_sum"))
    draft.equation(r"S_i = \sum_{j=1}^m{w_j z_ij}")


def _blend_scores(draft: Draft, is_rotated: bool) -> None:
    spec = draft.analysis.spec
    convention = CONVENTIONS[spec.convention]
    share, score, last = "λ_k", "F_ik", "p"
    if spec.method == "factor":
        draft.paragraph(_says("factor_scores"))
        if not is_rotated:
            draft.equation(r"f_ik = \frac{F_ik}{\sqrt{λ_k}}")
        elif convention.rotates_eigenvectors_as_in_r:
            draft.equation(r"f_ik = \sum_{l=1}^p{\frac{F_il}{\sqrt{λ_l}} T_lk}")
        else:
            draft.equation(r"(f_ik) = Z B (B^{\T} B)^{−1}")
        score = "f_ik"
        share = "v_k" if is_rotated and not convention.factor_by_unrotated_shares else share
    elif convention.composite_over_all_components:
        last = "m"
    draft.paragraph(_says(f"method_{spec.method}"))
    total = rf"\sum_{{k=1}}^{last}{{{share}}}"
    draft.equation(rf"S_i = \frac{{\sum_{{k=1}}^p{{{share} {score}}}}}{{{total}}}")
    draft.paragraph(_says("implied_weights"))
    draft.equation(r"S_i = \sum_{j=1}^m{c_j z_ij}, \quad w_j = \frac{c_j}{\sum_{l=1}^m{\abs{c_l}}}")


def _across_dimensions(draft: Draft) -> None:
    analysis = draft.analysis
    source = "alone" if analysis.across_dimensions is None else "analysed"
    source = "given" if analysis.spec.dimension_weights else source
    draft.paragraph(_says("dimension_scores"), _says(f"across_{source}"))
    draft.equation(r"S_i = \sum_{h=1}^q{W_h \frac{D_ih − \bar{D}_h}{σ_h}}")
    draft.paragraph(_says("final_weights"))


def _ranks(draft: Draft) -> None:
    analysis = draft.analysis
    spec = analysis.spec
    draft.paragraph(_says("ranks" if analysis.time is None else "ranks_panel"), _says("points"))
    draft.equation(r"P_i = 100 × \frac{S_i − \min_l S_l}{\max_l S_l − \min_l S_l}")
    if isinstance(spec.grades, int):
        key = "grades_quantile" if spec.row_weights is None else "grades_weighted"
        pooled = [] if analysis.time is None else [_says("grades_pooled")]
        draft.paragraph(_says(key, count=spec.grades), *pooled)
    elif spec.grades:
        cuts = [f"{cut:g}" for cut in spec.grades]
        draft.paragraph(_says("grades_cut", cuts=listed(cuts, len(cuts)), count=len(cuts) + 1))


def _divisor(analysis: Analysis) -> str:
    return "n − 1" if CONVENTIONS[analysis.spec.convention].ddof else "n"
