"""Over seeded studies of every shape, each name, count and superlative agrees with its table."""

import re
from collections import Counter
from functools import cache

import numpy as np
import pandas as pd
import pytest
from reports import Composed
from tables import correlated

import pcarank
from pcarank.export.tables import Style
from pcarank.report.document import Bibliography
from pcarank.spec import CHOICES

SEEDS = range(150)
CLAIMS = {}
NAME = r"\b(?:u\d+|x\d+|D\d|g\d)\b"


@cache
def study(seed):
    """Small, so that ties, gaps and lone members are common."""
    random = np.random.default_rng(seed)

    def chance(share):
        return random.random() < share

    units, m = random.integers(6, 10), random.integers(2, 8)
    years = random.integers(2, 5) if chance(0.5) else 1
    frame = correlated(units * years, m, seed, factors=random.integers(1, 3))
    frame = (frame.round() + 0.5 if chance(0.3) else frame).reset_index(drop=True)
    if chance(0.4):
        frame[f"x{m}"] = frame["x0"].to_numpy()[::-1] if chance(0.5) else frame["x0"]
    if chance(0.35):
        total = frame.sum(axis=1)
        frame.iloc[-years:] = frame.loc[total.idxmax() if chance(0.5) else total.idxmin()]
    columns, options = list(frame), {"id": "unit", "keep_totals": True, "transpose": False}
    if chance(0.4):
        for column in random.choice(columns, 2, replace=False):
            frame.loc[random.integers(len(frame)), column] = np.nan
        options["missing"] = random.choice(["skip", "mean", "interpolate"][: 2 + (years > 1)])
    frame["unit"] = np.repeat([f"u{k}" for k in range(units)], years)
    if years > 1:
        frame["year"], options["time"] = np.tile(2020 + np.arange(years), units), "year"
        frame = frame.drop(
            frame.sample(frac=random.choice([0, 0.2, 0.45]), random_state=seed).index
        )
    if chance(0.5):
        frame["zone"] = [f"g{int(unit[1:]) % 3}" for unit in frame["unit"]]
        options["group"] = "zone"
    if len(columns) > 3 and chance(0.4):
        options["dimensions"] = {"D0": columns[:2], "D1": columns[2:4], "D2": columns[4:]}
        options["dimensions"] = {name: of for name, of in options["dimensions"].items() if of}
    else:
        options["columns"] = columns
    options |= {
        "method": random.choice(CHOICES["method"]),
        "convention": random.choice(CHOICES["convention"], p=[0.7, 0.1, 0.1, 0.1]),
        "components": [0.85, 1, 2, "kaiser"][random.integers(4)],
        "scaling": "minmax" if chance(0.2) else "zscore",
        "clusters": 2 + seed % 2 if chance(0.5) else None,
        "directions": {"x1": "-"} if chance(0.3) else {},
    }
    try:
        return pcarank.evaluate(frame, **options)
    except pcarank.DataError:
        return None


class Read(Composed):
    """A report whose tables are frames."""

    def frame(self, title):
        table = next(
            t for name, t in self.tables.items() if re.fullmatch(f"{title}(, \\d+)?", name)
        )
        labels = table.columns[: table.labels]
        frame = pd.DataFrame({f"{c.group} {c.heading}".strip(): c.values for c in table.columns})
        return frame.set_index([c.heading for c in labels if c.style is Style.TEXT] or frame.index)

    def numbered(self, number):
        return self.frame(
            re.escape(
                next(t.title for t in self.tables.values() if t.reference.number == int(number))
            )
        )

    def latest(self, title="Scores and ranks", rank="Rank"):
        rows = self.frame(title).dropna(subset=rank)
        return rows.xs(rows.index[0][1], level=1) if rows.index.nlevels > 1 else rows

    def weights(self):
        frame = self.frame("Indicator weights").reset_index().set_index("Indicator")
        return frame["Final weight" if "Final weight" in frame else "Weight"]


def claim(pattern):
    def register(check):
        CLAIMS[check.__name__] = re.compile(pattern), check

    return register


def named(text):
    return set(re.findall(NAME, text))


def value(text):
    return float(text.replace("−", "-").replace(",", ""))


def top(values):
    return set(values.index[values >= values.max() - 1e-9])


def assert_values(text, values, decimals):
    pairs = re.findall(rf"({NAME}|[PR]C\d\*?)”? \(([−\d.e]+)\)", text)
    assert pairs
    for name, shown in pairs:
        assert value(shown) == pytest.approx(values[name], abs=0.51 * 10**-decimals)


@claim(
    r"This report ranks (\d+) (?:observations|units over (\d+) periods \((\d+) observations\))"
    r" on (\d+)"
)
def scope(report, units, periods, rows, indicators):
    ranked = report.frame("Scores and ranks").dropna(subset="Rank").index
    assert int(units) == ranked.get_level_values(0).nunique()
    assert int(rows or units) == len(ranked)
    assert not periods or int(periods) == ranked.get_level_values(1).nunique()
    assert int(indicators) == report.tables["Indicator system"].n_rows


@claim(r"In the latest period, (\d+), (\d+) units")
def latest_period(report, period, count):
    assert int(period) == report.frame("Scores and ranks").index[0][1]
    assert int(count) == len(report.latest())


@claim(
    r"(First place goes to|First place is shared by|Last is|Last place is shared by)"
    r" ([^.]*?), with (?:a score of )?([−\d.e]+\d)"
)
def first_and_last(report, opening, names, score):
    rows = report.latest()
    expected = top(rows["Rank"] * (-1 if "First" in opening else 1))
    assert named(names) == expected
    assert ("shared" in opening) == (len(expected) > 1)
    assert value(score) == pytest.approx(rows.loc[min(expected), "Score"], abs=5.1e-5)


@claim(r"Next comes? ([^.]*\(.*?\))\. ")
def followers(report, names):
    rows = report.latest()
    rest = rows.drop(index=[*named(names), *top(-rows["Rank"])])
    assert rows.loc[list(named(names)), "Rank"].max() < rest["Rank"].min()
    assert_values(names, rows["Score"], 4)


@claim(r"(\d+) of the (?:observations|units) scored above it")
def above_zero(report, count):
    assert int(count) == (report.latest()["Score"] > 1e-9).sum()


@claim(r"Rows with missing values \((\d+)\)")
def skipped(report, count):
    assert int(count) == report.frame("Scores and ranks")["Rank"].isna().sum()


@claim(
    r"The (indicator|dimension)s? of largest weight (?:is|are) (.*?\))\. "
    r"(?:The smallest weights? \w+ \w+ of (.*?\))\.)?"
)
def heaviest(report, kind, names, lightest):
    weights = report.weights()
    if kind == "dimension":
        weights = weights.groupby(report.values("Indicator weights", "Dimension")).sum()
    elif aside := re.search("This leaves aside (.*?), of constant value", report.text):
        weights = weights.drop(named(aside[1]))
    assert weights[list(named(names))].min() > weights.drop(named(names)).max()
    assert_values(names, weights, 4)
    assert not lightest or named(lightest) == top(-weights)


@claim(r"The weights? of ((?:“x\d” \([−\d.e]+\)(?:, | and )?)+) (?:is|are) negative")
def negative(report, names):
    assert named(names) == set(report.weights().index[report.weights() < -1e-9])


@claim(r"standard deviations run from \S+ for (.*?) to \S+ for (.*?”)\.")
def spread(report, least, most):
    sds = report.frame("Descriptive statistics")["Std. deviation"]
    assert (named(least), named(most)) == (top(-sds[sds > 0]), top(sds))


@claim(r"The indicators’ missing values number (\d+); (.*?) ha(?:s|ve) the most, (\d+)")
def most_missing(report, total, names, most):
    gaps = report.frame("Descriptive statistics")["Missing"]
    assert (int(total), named(names), int(most)) == (gaps.sum(), top(gaps), gaps.max())


@claim(r"for (\d+) of the (\d+) pairs of indicators\. The strongest in (.*?\))\. ")
def strongest(report, notable, total, pairs):
    matrix = report.frame("Correlation matrix").rename(index=lambda name: name.split()[1])
    sizes = matrix.set_axis(matrix.index, axis=1).stack().dropna().abs()
    sizes = sizes[[first != second for first, second in sizes.index]]
    assert (int(notable), int(total)) == ((sizes >= 0.3 - 1e-9).sum(), len(sizes))
    found = re.findall(r"“(\w+)” with “(\w+)”", pairs)
    assert set(map(frozenset, found)) == set(map(frozenset, top(sizes)))


@claim(
    r"holds? between ([\d.]+)% and ([\d.]+)% of each indicator’s variance, and least of (.*?”)\."
)
def held(report, low, high, names):
    shares = report.frame("Communalities")["Extraction"]
    assert (low, high) == (f"{100 * shares.min():.1f}", f"{100 * shares.max():.1f}")
    assert named(names) == top(-shares)


@claim(r"The (\d+) retained components hold ([\d.]+)% of the variance\. (?:Rotation|For comp)")
def retained(report, count, share):
    shares = report.frame("Total variance explained")[
        "Extraction sums of squared loadings Cumul. %"
    ]
    assert (int(count), share) == (shares.count(), f"{100 * shares.max():.2f}")


@claim(r"Table (\d+) gives the (?:rotated components|loadings|analysis)(.*)")
def defined_by(report, number, paragraph):
    loadings = report.numbered(number)
    for component, names in re.findall(r"(\w+) is defined mainly by (.*?\))\.(?: |$)", paragraph):
        column = loadings[f"Component {component}"]
        assert_values(names, column, 3)
        if "eigenvectors, not loadings" not in report.text:
            count = (
                int(found[1]) if (found := re.search(r"(\d+) in all", names)) else len(named(names))
            )
            assert count == (column.abs() >= 0.5).sum()


@claim(r"the coefficient is largest in absolute value for (.*?\))\.")
def largest_coefficient(report, names):
    assert named(names) == top(report.frame("Component score coefficient matrix").iloc[:, 0].abs())


@claim(r"(?:all units|In \d+), first place is held by (.*)")
def best_by_component(report, text):
    rows = report.latest("(Factor|Component) scores and their ranks", "Overall Rank")
    for names, component in re.findall(r"(.*?) in ([PR]C\d\*?)", text):
        assert named(names) == top(rows[f"{component} Score"])


@claim(r"he highest dimension scores are those of (.*)")
def best_by_dimension(report, text):
    for names, dimension in re.findall(r"(.*?) in “(D\d)”", text):
        assert named(names) == top(report.latest()[f"Dimension scores {dimension}"])


@claim(
    r"KMO (reaches 0.6 and Bartlett’s test is significant|is below 0.6) within (.*?\))[.,] (?!“)"
)
def stage_kmo(report, verdict, names):
    tests = report.frame("KMO and Bartlett’s test, by dimension")
    tests = tests[tests.index.str.fullmatch(NAME) & (tests["Variables"] > 2)]
    passed = (tests["KMO"] >= 0.6) & (tests["Bartlett’s test of sphericity Sig."] <= 0.05)
    assert named(names) == set(tests.index[tests["KMO"] < 0.6 if "below" in verdict else passed])


@claim(r"Of the (\d+) units[^.]*, (\d+) rose, (\d+) fell and (\d+) kept their rank\.(.*)")
def changes(report, total, rose, fell, same, rest):
    both = report.frame("Scores by period").iloc[:, [0, -1]].dropna().round(9)
    ranks = both.rank(method="min", ascending=False)
    change = ranks.iloc[:, 0] - ranks.iloc[:, 1]
    assert report.frame("Rank changes")["Change"].to_dict() == change.to_dict()
    counts = [len(change), (change > 0).sum(), (change < 0).sum(), (change == 0).sum()]
    assert list(map(int, (total, rose, fell, same))) == counts
    for way, places, names in re.findall(
        r"largest (rise|fall), of (\w+) places?, is that of (.*?)\.", rest
    ):
        moved = change if way == "rise" else -change
        assert (int(places.replace("one", "1")), named(names)) == (moved.max(), top(moved))


@claim(r"the score rose for (\d+) of the (\d+) units")
def higher(report, count, total):
    both = report.frame("Scores by period").iloc[:, [0, -1]].dropna().to_numpy()
    assert (int(count), int(total)) == ((both[:, 1] > both[:, 0] + 1e-9).sum(), len(both))


@claim(r"most often held by (.*?): in (\d+) of (\d+) periods")
def wins(report, names, count, total):
    ranks = report.frame("Ranks by period")
    won = (ranks == 1).sum(axis=1)
    assert (named(names), int(count), int(total)) == (top(won), won.max(), ranks.shape[1])


@claim(r"(By “zone”|In \d+)[^.]* highest for (.*?) and lowest for (.*?\))\. ")
def groups(report, scope, high, low):
    rows = report.frame("Scores and ranks") if "zone" in scope else report.latest()
    means = rows.groupby("zone")["Score"].mean().dropna()
    assert (named(high), named(low)) == (top(means), top(-means))
    assert_values(high + low, means, 4)
    shown = (
        report.frame("Scores by group")["Mean"]
        if "zone" in scope
        else report.frame("Mean scores by group and period").iloc[:, -1]
    )
    np.testing.assert_allclose(
        shown[[*means.index, "All"]], [*means, rows["Score"].mean()], atol=1e-9
    )


@claim(r"between the groups make up ([\d.]+)%")
def between(report, share):
    rows = report.frame("Scores and ranks").dropna(subset="Score")
    expected = rows.groupby("zone")["Score"].transform("mean").var() / rows["Score"].var()
    assert value(share) == pytest.approx(100 * expected, abs=0.0051)


@claim(
    r"Cluster (\d) has (\w+) units?, with a (?:mean )?score of ([−\d.e]+)\. (.*) Its members? (.*)"
)
def cluster(report, number, count, score, traits, members):
    units = report.frame("Scores and ranks").groupby(level=0)[["Cluster", "Score"]].mean()
    own = units[units["Cluster"] == int(number)]
    assert (named(members), int(count.replace("one", "1"))) == (set(own.index), len(own))
    assert value(score) == pytest.approx(own["Score"].mean(), abs=5.1e-5)
    profile = report.frame("The clusters and their profiles").iloc[int(number) - 1, 3:]
    profile = profile.rename(lambda heading: heading.split()[-1])
    for side, sign in (("(?:above|better than)", 1), ("(?:below|worse than)", -1)):
        said = re.search(rf"{side} average in (.*?\))\.(?: |$)", traits)
        assert bool(said) == (sign * profile >= 0.5).any()
        if said:
            assert_values(said[1], profile[sign * profile >= 0.5], 3)


@cache
def claims_checked(seed):
    made = Counter()
    if (result := study(seed)) is not None:
        report = Read(result, file_format="html")
        for name, (pattern, check) in CLAIMS.items():
            for found in pattern.finditer(report.text):
                check(report, *found.groups())
                made[name] += 1
    return made


@pytest.mark.parametrize("seed", SEEDS)
def test_the_text_agrees_with_the_tables(seed):
    assert claims_checked(seed) or study(seed) is None


def test_every_claim_was_made_often_and_with_ties():
    made = sum(map(claims_checked, SEEDS), Counter())
    assert {name: made[name] for name in CLAIMS if made[name] < 8} == {}
    results = list(filter(None, map(study, SEEDS)))
    assert len(results) > 0.85 * len(SEEDS)
    text = "".join(Composed(result).text for result in results)
    for hard_case in (
        "is shared by",
        "have the most",
        "equally strong",
        "ranked in both",
        "One comp",
    ):
        assert text.count(hard_case) >= 3, hard_case


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_both_languages_say_the_same_in_words_and_cite_what_they_list(seed):
    if (result := study(seed)) is None:
        return
    english, chinese = (Composed(result, lang) for lang in ("en", "zh"))
    # The last section has the settings, which are blocks of code and not in `text`.
    facts = [
        set(re.findall(rf"{NAME}|−?\d+\.\d{{3,}}", r.text, re.ASCII)) for r in (english, chinese)
    ]
    assert facts[0] == facts[1]
    values = {value for choices in CHOICES.values() for value in choices} | {"kaiser", "bootstrap"}
    assert not values & set(re.findall("[a-z-]+", chinese.text.replace("Kaiser", "")))
    assert not values & set(re.findall('["“]([a-z-]+)["”]', english.text))
    assert not re.search(r"--\w|\bnan\b|mathmodels|princomp", english.text)
    for report in (english, chinese):
        works = next(block.works for block in report.blocks if isinstance(block, Bibliography))
        cited = list(dict.fromkeys(re.findall(r"\[(\d+)\]", report.text)))
        assert cited == [str(k + 1) for k in range(len(works))]
        assert any("Hierarchical grouping" in work for work in works) == bool(result.spec.clusters)
