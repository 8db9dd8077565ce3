"""The methods up to the values that a score sums: steps, directions and scaling."""

from collections.abc import Iterator

import pandas as pd

from pcarank.analysis import Analysis
from pcarank.core.conventions import CONVENTIONS
from pcarank.messages import Text
from pcarank.report.draft import Draft
from pcarank.report.wording import names, phrases, quoted
from pcarank.spec import CN_REGIONS

_says, _of_steps = phrases("report_methods"), phrases("report_steps")


def add_preparation(draft: Draft) -> None:
    draft.subheading("preparation")
    draft.paragraph(*_sample(draft.analysis))
    _categories(draft)
    _steps(draft)
    _directions(draft)
    _standardisation(draft)
    _level_scores(draft)


def divisor(analysis: Analysis) -> str:
    return "n − 1" if CONVENTIONS[analysis.spec.convention].ddof else "n"


def summed_value(analysis: Analysis, indices: str = "ij") -> str:
    """The symbol of what a score sums."""
    return f"y_{indices}^*" if analysis.spec.scaling == "minmax" else f"z_{indices}"


def _steps(draft: Draft) -> None:
    analysis = draft.analysis
    counts, spec = analysis.n_changed, analysis.spec
    group = _of_steps("cn_regions") if spec.group == CN_REGIONS else quoted(spec.group)
    paragraphs = []
    for option, described in analysis.described_steps():
        if option not in counts:
            continue
        sentences = [_worded(sentence, group=group) for sentence in described]
        if count := counts[option]:
            sentences.append(_of_steps("filled" if option == "missing" else "changed", count=count))
        if count or option != "missing":
            paragraphs.append(sentences)
    if counts.drop("missing", errors="ignore").any():
        paragraphs[-1].append(_of_steps("below"))
    for sentences in paragraphs:
        draft.paragraph(*sentences)


def _categories(draft: Draft) -> None:
    analysis, sentences = draft.analysis, []
    if analysis.spec.categorical or analysis.spec.ordinal:
        columns = analysis.levels.index.unique("column")
        is_ordinal = columns.isin(analysis.weights.index)
        for key, chosen in (
            ("categorical", columns[~is_ordinal]),
            ("ordinal", columns[is_ordinal]),
        ):
            sentences += [_of_steps(key, names=names(chosen))] * (len(chosen) > 0)
    draft.paragraph(*sentences)


def _level_scores(draft: Draft) -> None:
    for option, described in draft.analysis.described_steps():
        if option == "correlation":
            is_all = _are_all_latent(draft.analysis)
            draft.paragraph(
                *([_of_steps("all_level_scores")] if is_all else map(_worded, described))
            )
            draft.equation(r"z_ij = \frac{φ(τ_{ν−1}) − φ(τ_ν)}{Φ(τ_ν) − Φ(τ_{ν−1})}")
            draft.paragraph(_of_steps("all_polychoric" if is_all else "polychoric"))


def _are_all_latent(analysis: Analysis) -> bool:
    """Whether every indicator has levels, whose scores take the place of z-scores."""
    return any(
        sentence.params["names"] == analysis.weights.index.tolist()
        for option, described in analysis.described_steps()
        if option == "correlation"
        for sentence in described
    )


def _worded(sentence: Text, **more: object) -> Text:
    """With its lists of names quoted and shortened."""
    params = {
        k: names(pd.Index(v)) if isinstance(v, list) else v for k, v in sentence.params.items()
    }
    return _of_steps(sentence.key.partition(".")[2], **params, **more)


def _sample(analysis: Analysis) -> Iterator[Text]:
    yield _says("notation", rows=analysis.n_fitted, indicators=len(analysis.weights))
    if analysis.time is not None:
        yield _says("panel", time=quoted(analysis.time))
    if skipped := analysis.n_rows - analysis.ranking["rank"].count():
        yield _says("skipped", count=skipped)
    if analysis.n_fitted < analysis.n_rows - skipped:
        yield _says("weightless")
    if not analysis.descriptives["gaps"].any():
        yield _says("none_missing")
    if (constant := analysis.indicators["constant"]).any():
        yield _says("constant", names=names(constant.index[constant]))


def _directions(draft: Draft) -> None:
    directions = draft.analysis.indicators["direction"]
    if (directions == "none").any():
        directed = directions.index[directions != "none"]
        draft.paragraph(_of_steps("undirected", names=names(directed)))
    if directions.isin(["benefit", "none"]).all():
        draft.paragraph(
            _says("all_benefits") if (directions == "benefit").all() else _of_steps("as_they_are")
        )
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
    is_minmax = analysis.spec.scaling == "minmax"
    if _are_all_latent(analysis):
        draft.paragraph(*opening)
        opening = []
    elif scaled.any() and not (is_minmax and analysis.method == "equal"):
        squares = rf"\sum_{{i=1}}^n{{{weight}(y_ij − \bar{{y}}_j)^2}}"
        sd = rf"s_j = \sqrt{{\frac{{1}}{{{divisor(analysis)}}} {squares}}}"
        draft.paragraph(*opening, _says("standardised"))
        draft.equation(rf"z_ij = \frac{{y_ij − \bar{{y}}_j}}{{s_j}}, \quad {mean}, \quad {sd}")
        opening = []
    if not scaled.all():
        centres = CONVENTIONS[analysis.spec.convention].centres_unscaled
        which = names(scaled.index[~scaled]) if scaled.any() else _says("every_indicator")
        draft.paragraph(*opening, _says("centred" if centres else "uncentred", names=which))
        draft.equation(rf"z_ij = y_ij − \bar{{y}}_j, \quad {mean}" if centres else "z_ij = y_ij")
    if is_minmax:
        draft.paragraph(
            *opening, _says("minmax" if analysis.method == "equal" else "minmax_beside_z")
        )
        draft.equation(r"y_ij^* = \frac{y_ij − \min_l y_lj}{\max_l y_lj − \min_l y_lj}")
