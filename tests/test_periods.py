"""Periods are put in order and spaced rightly, however they are written."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from tables import codes, panel

from pcarank import evaluate

# In order of time, each with its distance from the first, counted by hand in any one unit.
WRITTEN = {
    "11/1/19|12/1/19|1/1/20": [0, 1, 2],
    "15 Nov 2019|13 Dec 2019|10 Jan 2020": [0, 28, 56],
    "September 30th, 2019|Oct 2nd, 2019|Jan 1st, 2020": [0, 2, 93],
    "01/11/2020|01/12/2020|01/01/2021": [0, 1, 2],
    "11/01/2020|12/01/2020|03/01/2021": [0, 1, 4],
    "01/05/2020|01/12/2020|02/02/2020": [0, 1, 4],
    "05/01/2020|12/01/2020|02/02/2020": [0, 1, 4],
    "01/02/2020|02/02/2020|13/02/2020": [0, 1, 12],
    "01.02.2020|02.02.2020|02.13.2020": [0, 31, 42],
    "15.01.2020|15.02.2020|15.05.2020": [0, 1, 4],
    "19/11/01|19/12/01|20/02/01": [0, 1, 3],
    "31-Dec-67|31-Dec-68|31-Dec-71": [0, 1, 4],
    "31dec1999|31jan2000|30apr2000": [0, 1, 4],
    "12/31/2019 11:00 PM|1/1/2020 1:00 AM|1/1/2020 7:00 AM": [0, 2, 8],
    "2020-01-01T12:00+08:00|2020-01-01T05:00Z|2020-01-01T08:00Z": [0, 1, 4],
    "2019年12月30日|2020年1月2日|2020年1月11日": [0, 3, 12],
    "9:00|10:30|14:00": [0, 3, 10],
    "2月28日|2月29日|3月3日": [0, 1, 4],
    "20191230|20200102|20200111": [0, 3, 12],
    "Nov-99|Dec-99|Mar-00": [0, 1, 4],
    "Jan 24|Jan 31|Feb 14": [0, 1, 3],
    "Nov|Dec|Jan": [0, 1, 2],
    "January|June|December": [0, 5, 11],
    "FY98|FY99|FY00": [0, 1, 2],
    "FY65|FY70|FY05": [0, 5, 40],
    "'95|'00|'10": [0, 5, 15],
    "95|00|10": [0, 5, 15],
    "98|99|0": [0, 1, 2],
    "0|10|90": [0, 10, 90],
    "Day 00|Day 14|Day 90": [0, 14, 90],
    "2015|2016|2020 (p)": [0, 1, 5],
    "2015/16|2016/17|2020/21": [0, 1, 5],
    "1998-99|1999-00|2003-04": [0, 1, 5],
    "98/99|99/00|03/04": [0, 1, 5],
    "2000–2004|2005–2009|2020–2024": [0, 1, 4],
    "2018/19 Q4|2019/20 Q1|2019/20 Q4": [0, 1, 4],
    "2019Q1|2019Q2|2020Q2": [0, 1, 5],
    "Q4 2019|Q1 2020|Q4 2020": [0, 1, 4],
    "4Q99|1Q00|4Q00": [0, 1, 4],
    "Q4 FY19|Q1 FY20|Q4 FY20": [0, 1, 4],
    "2019-IV|2020-I|2020-III": [0, 1, 3],
    "20193|20194|20201": [0, 1, 2],
    "2019.4|2020.1|2020.4": [0, 1, 4],
    "2019.25|2019.5|2020.5": [0, 1, 5],
    "2019.09|2019.1|2020.01": [0, 1, 4],
    "0.5|1.25|10.5": [0, 3, 40],
    "1.5|2.5|10.5": [0, 1, 9],
    "2019年第四季度|2020年第一季度|2020年第四季度": [0, 1, 4],
    "2019H2|2020H1|2021H2": [0, 1, 4],
    "2019-S2|2020-S1|2021-S2": [0, 1, 4],
    "2019-2|2020-1|2021-2": [0, 1, 4],
    "2019年下半年|2020年上半年|2021年下半年": [0, 1, 4],
    "2019M01|2019M02|2020M01": [0, 1, 12],
    "2019m9|2019m10|2020m1": [0, 1, 4],
    "2019-01|2019-02|2020-01": [0, 1, 12],
    "11/2019|12/2019|3/2020": [0, 1, 4],
    "201911|201912|202003": [0, 1, 4],
    "二〇一九年十一月|二〇一九年十二月|二〇二〇年三月": [0, 1, 4],
    "2019-W51|2019-W52|2020-W03": [0, 1, 4],
    "2020-W52|2020-W53|2021-W03": [0, 1, 4],
    "201951|201952|202003": [0, 1, 4],
    "2019年第52周|2019年第53周|2020年第3周": [0, 1, 4],
    "第十二期|第十三期|第十四期": [0, 1, 2],
    "第九期|第二十期|第一百零三期": [0, 11, 94],
    "第九千九百九十九期|第一万期|第一万零一十期": [0, 1, 11],
    "Wave IV|Wave V|Wave IX": [0, 1, 5],
    "Visit 1|Visit 2|Visit 10": [0, 1, 9],
    "wave-2|wave-3|wave-10": [0, 1, 8],
    "t-2|t-1|t+3": [0, 1, 5],
    "1 month|3 months|12 months": [0, 2, 11],
    "Wave 1 day 9|Wave 1 day 10|Wave 2 day 1": [0, 1, 2],
}


def table(periods):
    """The first unit's x0 runs from 0 to 100, and is missing in between."""
    frame = panel(units=4, years=len(periods))
    frame["year"] = pd.Index(periods).take([*range(len(periods))] * 4)
    frame.loc[: len(periods) - 1, "x0"] = [0, *[np.nan] * (len(periods) - 2), 100]
    return frame.sample(frac=1, random_state=3)


def interpolated(data):
    return evaluate(data, id="unit", time="year", missing="interpolate")


def assert_spaced(result, distances):
    assert "period_order_assumed" not in codes(result)
    expected = 100 * np.array(distances[1:-1]) / distances[-1]
    np.testing.assert_allclose(sorted(result.filled["value"]), expected)


@pytest.mark.parametrize(("written", "distances"), WRITTEN.items())
def test_order_and_spacing(written, distances, tmp_path):
    periods = written.split("|")
    table(periods).to_csv(tmp_path / "panel.csv", index=False)
    for data in (table(periods), tmp_path / "panel.csv"):
        result = interpolated(data)
        assert [str(period) for period in result.ranks_by_period.columns] == periods
        assert_spaced(result, distances)


@pytest.mark.parametrize("periods", [[20194, 20201, 20204], [201912.0, 202001, 202004]])
def test_years_and_their_parts_as_numbers(periods):
    assert_spaced(interpolated(table(periods)), [0, 1, 4])


def test_intervals():
    assert_spaced(interpolated(table(pd.IntervalIndex.from_breaks([0, 1, 4, 5]))), [0, 1, 4])


@pytest.mark.parametrize(
    "written",
    [
        "Week 2|Month 1|Month 6",
        "Wave 1|Wave 2|Endline",
        "Spring 2019|Autumn 2019|Spring 2020",
        "2019Q1|2019H2|2020Q1",
        "13/01/2020|01/14/2020|15/01/2020",
        "01/02/2020|02/01/2020|03/03/2020",
    ],
)
def test_an_order_that_the_names_leave_open_is_noted(written):
    assert "period_order_assumed" in codes(interpolated(table(written.split("|"))))


@pytest.mark.parametrize("pattern", ["%d/%m/%y", "%b %d, %Y"])
def test_thousands_of_dates(pattern):
    days = [0, 1, 2, *range(10, 3000)]
    dates = pd.Timestamp("1995-01-01") + pd.to_timedelta(days, "D")
    assert_spaced(interpolated(table(dates.strftime(pattern))), days)


@pytest.mark.parametrize(
    ("unit", "counts", "names"),
    [
        ("%tq", [239, 240, 243], ["2019Q4", "2020Q1", "2020Q4"]),
        ("%tm", [719, 720, 723], ["2019-12", "2020-01", "2020-04"]),
        ("%ty", [2019, 2020, 2023], ["2019", "2020", "2023"]),
    ],
)
def test_stata_periods_make_a_panel(unit, counts, names, tmp_path):
    frame = table(counts).rename(columns={"year": "t"})
    pyreadstat.write_dta(frame, tmp_path / "panel.dta", variable_format={"t": unit})
    result = evaluate(tmp_path / "panel.dta", missing="interpolate")
    assert [str(period) for period in result.ranks_by_period.columns] == names
    assert "t" not in result.weights
    assert_spaced(result, [0, 1, 4])
