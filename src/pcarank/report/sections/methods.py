"""The methods, with the formulas and settings of this run and no others."""

from collections.abc import Iterator

from pcarank.analysis import Analysis, ComponentTables
from pcarank.core.conventions import CONVENTIONS
from pcarank.messages import Text
from pcarank.report.document import Math
from pcarank.report.draft import Draft
from pcarank.report.sections.further_methods import add_further_methods
from pcarank.report.sections.hierarchy import depth_of
from pcarank.report.sections.preparation import add_preparation, divisor, summed_value
from pcarank.report.sections.symbols import factor_symbol
from pcarank.report.wording import listed, phrases, quoted
from pcarank.spec import BLENDING_METHODS
from pcarank.support.writing import share_text
from pcarank.version import __version__

_says = phrases("report_methods")


def add_methods(draft: Draft) -> None:
    analysis = draft.analysis
    spec = analysis.spec
    draft.heading("methods")
    if spec.method == "equal":
        draft.paragraph(_says("software_equal", version=__version__))
    else:
        draft.paragraph(
            _says("software", version=__version__, method=_says(f"name_{spec.method}")),
            _says(f"convention_{spec.convention}"),
        )
    add_preparation(draft)
    analyses: list[ComponentTables] = [analysis]
    if spec.dimensions:
        analyses = [s for s in (*analysis.stages.values(), analysis.across_dimensions) if s]
    is_rotated = any(tables.is_rotated for tables in analyses)
    if spec.method != "equal":
        draft.subheading("extraction")
        if spec.dimensions:
            draft.paragraph(_says("by_dimension"))
        _extraction(draft)
        _rotation(draft, is_rotated)
        if spec.method not in BLENDING_METHODS and not spec.dimensions:
            _factor_scores(draft, is_rotated)
    draft.subheading("scoring")
    if spec.dimensions:
        draft.paragraph(_says("within_lowest" if depth_of(analysis) > 1 else "within_dimension"))
    (_blend_scores if spec.method in BLENDING_METHODS else _weigh)(draft, is_rotated)
    if spec.dimensions:
        _across_dimensions(draft)
    _ranks(draft)
    add_further_methods(draft)


def _extraction(draft: Draft) -> None:
    analysis = draft.analysis
    spec, convention = analysis.spec, CONVENTIONS[analysis.spec.convention]
    matrix = "covariance" if convention.centres_unscaled else "moments"
    if analysis.indicators["scaled"].all():
        matrix = "correlation"
    is_simple_sample = analysis.time is None and spec.row_weights is None
    tests = [_says("tests")] if is_simple_sample else [_says("tests"), _says("tests_approximate")]
    if spec.categorical and not spec.dimensions and analysis.adequacy.kmo is None:
        tests = [_says("wealth_index")]
    draft.paragraph(*tests, _says("decomposed", matrix=_says(f"matrix_{matrix}")))
    weight = "" if spec.row_weights is None else "ω_i "
    products = rf"\sum_{{i=1}}^n{{{weight}z_ij z_il}}"
    pearson = rf"r_jl = \frac{{1}}{{{divisor(analysis)}}} {products}, \quad "
    is_polychoric = spec.correlation == "polychoric"
    draft.equation(pearson * (not is_polychoric) + "R u_k = λ_k u_k")
    signs = "signs_first" if convention.first_entry_signs else "signs_sum"
    has_dummies = signs == "signs_sum" and (analysis.indicators["direction"] == "none").any()
    oriented = [_says(signs), *[_says("signs_without_dummies")] * bool(has_dummies)]
    draft.paragraph(*[_says("latent")] * is_polychoric, *oriented, _says("derived"))
    draft.equation(
        r"η_k = \frac{λ_k}{\sum_{l=1}^m{λ_l}}, \quad a_jk = u_jk \sqrt{λ_k}, \quad"
        r" \PC_ik = \sum_{j=1}^m{u_jk z_ij}"
    )


def _retention(analysis: Analysis) -> Iterator[Text]:
    rule = analysis.spec.components
    if isinstance(rule, float):
        yield _says("rule_share", share=share_text(rule))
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


def _factor_scores(draft: Draft, is_rotated: bool) -> str:
    """Gives their symbol."""
    symbol = factor_symbol(is_rotated).format("ik")
    draft.paragraph(_says("factor_scores", symbol=Math(symbol)))
    if not is_rotated:
        draft.equation(rf"{symbol} = \frac{{\PC_ik}}{{\sqrt{{λ_k}}}}")
    elif CONVENTIONS[draft.analysis.spec.convention].rotates_eigenvectors_as_in_r:
        draft.equation(rf"{symbol} = \sum_{{l=1}}^K{{\frac{{\PC_il}}{{\sqrt{{λ_l}}}} T_lk}}")
    else:
        draft.equation(rf"({symbol}) = (z_ij) B (B^{{\T}} B)^{{−1}}")
    return symbol


def _weigh(draft: Draft, is_rotated: bool) -> None:
    spec, weighted_sum = draft.analysis.spec, _weighted_sum(draft.analysis)
    if spec.method == "equal":
        draft.paragraph(_says("method_equal", score=_score(draft.analysis)))
        draft.equation(rf"{weighted_sum}, \quad w_j = \frac{{1}}{{m}}")
        return
    convention = CONVENTIONS[spec.convention]
    letter = "b" if is_rotated else "u" if convention.rotates_eigenvectors_as_in_r else "a"
    share = "v_k" if is_rotated and not convention.weighs_by_unrotated_shares else "η_k"
    importance = {
        "abs": rf"\sum_{{k=1}}^K{{{share} \abs{{{letter}_jk}}}}",
        "squared": rf"\sum_{{k=1}}^K{{{share} {letter}_jk^2}}",
        "oecd": rf"\max_{{1≤k≤K}} {letter}_jk^2",
    }[spec.method]
    draft.paragraph(_says(f"method_{spec.method}"))
    draft.equation(rf"g_j = {importance}, \quad w_j = \frac{{g_j}}{{\sum_{{l=1}}^m{{g_l}}}}")
    draft.paragraph(_says("weighted_sum", score=_score(draft.analysis)))
    draft.equation(weighted_sum)


def _weighted_sum(analysis: Analysis) -> str:
    return rf"{_score(analysis).source} = \sum_{{j=1}}^m{{w_j {summed_value(analysis)}}}"


def _score(analysis: Analysis) -> Math:
    """What the indicators are summed to."""
    return Math("D_ih" if analysis.spec.dimensions else "S_i")


def _blend_scores(draft: Draft, is_rotated: bool) -> None:
    spec = draft.analysis.spec
    convention = CONVENTIONS[spec.convention]
    share, score, last = "λ_k", r"\PC_ik", "K"
    if spec.method != "composite":
        score = _factor_scores(draft, is_rotated)
        share = "v_k" if is_rotated and not convention.factor_by_unrotated_shares else share
    elif convention.composite_over_all_components:
        last = "m"
    # Under min-max scaling this sum only gives the weights.
    is_minmax = spec.scaling == "minmax"
    symbol = "G_i" if is_minmax else _score(draft.analysis).source
    total = rf"\sum_{{k=1}}^{last}{{{share}}}"
    blend = rf"\frac{{\sum_{{k=1}}^K{{{share} {score}}}}}{{{total}}}"
    draft.paragraph(*[_says("auxiliary")] * is_minmax, _says(f"method_{spec.method}"))
    draft.equation(
        f"{symbol} = " + (rf"\sum_{{k=1}}^K{{{score}}}" if spec.method == "sum" else blend)
    )
    has_unsigned = any(note.code == "unsigned_components" for note in draft.analysis.notes)
    draft.paragraph(*[_says("unsigned")] * has_unsigned, _says("implied_weights"))
    weight = r"w_j = \frac{c_j}{\sum_{l=1}^m{\abs{c_l}}}"
    draft.equation(rf"{symbol} = \sum_{{j=1}}^m{{c_j z_ij}}, \quad {weight}")
    if is_minmax:
        draft.paragraph(_says("weighted_sum", score=_score(draft.analysis)))
        draft.equation(_weighted_sum(draft.analysis))


def _across_dimensions(draft: Draft) -> None:
    analysis = draft.analysis
    spec = analysis.spec
    scaling = spec.scaling if spec.rescale_dimensions else "unscaled"
    source = "equal" if spec.method == "equal" else "analysed"
    if spec.dimension_weights:
        is_all = len(spec.dimension_weights) == len(analysis.hierarchy)
        source = "given" if is_all else "partly_given"
    elif depth_of(analysis) == 1 and analysis.across_dimensions is None:
        source = "alone"
    sentences = [
        _says("dimension_scores"),
        _says(f"dimensions_{scaling}"),
        _says(f"across_{source}"),
    ]
    draft.paragraph(*sentences, _says("upwards" if depth_of(analysis) > 1 else "overall"))
    value = {
        "zscore": r"\frac{D_ih − \bar{D}_h}{σ_h}",
        "minmax": r"\frac{D_ih − \min_l D_lh}{\max_l D_lh − \min_l D_lh}",
        "unscaled": "D_ih",
    }[scaling]
    draft.equation(rf"S_i = \sum_{{h=1}}^q{{W_h {value}}}")
    draft.paragraph(_says("final_weights"))


def _ranks(draft: Draft) -> None:
    analysis = draft.analysis
    spec = analysis.spec
    draft.paragraph(_says("ranks" if analysis.time is None else "ranks_panel"), _says("points"))
    draft.equation(r"P_i = 100 × \frac{S_i − \min_l S_l}{\max_l S_l − \min_l S_l}")
    if isinstance(spec.grades, int):
        by = spec.grade_weights or ([] if spec.row_weights is None else [spec.row_weights])
        weights = " × ".join(draft.words(quoted(column)) for column in by)
        key = "grades_weighted" if weights else "grades_quantile"
        pooled = [] if analysis.time is None else [_says("grades_pooled")]
        draft.paragraph(_says(key, count=spec.grades, weights=weights), *pooled)
    elif spec.grades:
        cuts = [f"{cut:g}" for cut in spec.grades]
        draft.paragraph(_says("grades_cut", cuts=listed(cuts, len(cuts)), count=len(cuts) + 1))
