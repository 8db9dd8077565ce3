"""The page in Chromium, from a file to its downloads."""

import io
import re

import docx
import pandas as pd
import pytest
from playwright.sync_api import expect
from tables import EXAMPLES, RIVER_DIRECTIONS, RIVERS, correlated, regions, with_row

import pcarank

CITIES = ["北京", "天津", "石家庄", "太原", "沈阳", "长春", "上海", "南京", "杭州", "亳州"]
COST = {"directions": {"失业率": "-"}}


@pytest.fixture
def cities(tmp_path):
    table = correlated(len(CITIES), 4).round(2).set_axis(pd.Index(CITIES, name="城市"))
    table.columns = ["人均收入", "绿地面积", "失业率", "医生数"]
    path = tmp_path / "城市.csv"
    path.write_bytes(f"主要城市发展指标\n单位：见各列\n{table.to_csv()}".encode("gbk"))
    return path


def saved(frame, path):
    frame.to_csv(path, index=False)
    return path


def test_from_a_gbk_file_to_a_word_report_in_the_other_language(user, cities):
    expect(user.page.locator("html")).to_have_attribute("lang", "zh-CN")
    user.choose(cities)
    user.sees_ranking_of(cities)
    user.cell("失业率", "direction").select_option("cost")
    user.sees_ranking_of(cities, **COST)

    # A second edit, made and then undone, leaves the first in place.
    user.cell("人均收入", "direction").select_option("target")
    expect(user.question).to_contain_text("“人均收入”是适度指标")
    expect(user.button("download_docx")).to_be_hidden()
    user.button("undo").click()
    user.sees_ranking_of(cities, **COST)

    user.page.get_by_role("link", name="English").click()
    user.lang = "en"
    expect(user.page.locator("html")).to_have_attribute("lang", "en-US")
    report = docx.Document(io.BytesIO(user.download("docx").path().read_bytes()))
    texts = [[cell.text for row in table.rows for cell in row.cells] for table in report.tables]
    order = pcarank.evaluate(cities, **COST).ranking.index.tolist()
    assert order in [[text for text in found if text in CITIES] for found in texts]
    assert "Main findings" in "".join(paragraph.text for paragraph in report.paragraphs)


def test_a_reload_and_a_second_tab_have_the_study_and_another_browser_has_not(
    user, visit, server, cities
):
    user.choose(cities)
    user.cell("失业率", "direction").select_option("cost")
    user.sees_ranking_of(cities, **COST)
    user.page.reload()
    user.sees_ranking_of(cities, **COST)
    second = visit(server, "en", beside=user)
    second.cell("医生数", "role").select_option("excluded")
    user.sees_ranking_of(cities, exclude=["医生数"], **COST)
    stranger = visit(server)
    expect(stranger.button("browse")).to_be_visible()
    assert "城市" not in stranger.page.content()
    assert "北京" not in user.page.evaluate("JSON.stringify(localStorage)")

    user.button("start_afresh").click()
    user.button("clear").click()
    expect(second.button("browse")).to_be_visible()
    user.page.wait_for_function("!localStorage.study.includes('directions')")


def test_after_a_restart_only_the_file_is_asked_for(visit, own_server, cities):
    user = visit(own_server)
    user.choose(cities)
    user.cell("失业率", "direction").select_option("cost")
    user.sees_ranking_of(cities, **COST)
    assert "Traceback" not in own_server.stop()
    expect(user.page.get_by_text("请重新运行 pcarank app")).to_be_visible()
    own_server.start()
    expect(user.page.get_by_role("note")).to_contain_text("城市.csv")
    user.choose(cities)
    user.sees_ranking_of(cities, **COST)


def test_a_sideways_file_is_not_ranked_until_a_button_settles_it(user, tmp_path):
    correlated().T.rename_axis("Indicator").to_csv(path := tmp_path / "sideways.csv")
    user.drop(path)
    expect(user.question).to_be_visible()
    expect(user.page.locator(".pane.data")).to_be_visible()
    expect(user.button("download_docx")).to_be_hidden()
    assert not re.search("--|transpose", user.question.inner_text())
    user.button("remedies.transpose").click()
    user.sees_ranking_of(path, transpose=True)


def test_the_preview_marks_skipped_rows_and_any_row_can_be_changed(user, tmp_path):
    frame = regions(12)
    data = saved(with_row(frame, ["合计", *frame.iloc[:, 1:].sum()]), tmp_path / "regions.csv")
    user.choose(data)
    user.pane("data")
    expect(user.page.locator(".struck")).to_contain_text("合计")
    expect(user.page.locator(".remark")).to_contain_text("合计")
    user.button("keep_row").click()
    user.sees_ranking_of(data, keep_rows=["合计"])
    row = user.page.locator(".preview tr", has=user.page.get_by_text("r3", exact=True))
    row.get_by_role("button").click()
    user.sees_ranking_of(data, keep_rows=["合计"], drop_rows=["r3"])
    user.type(user.field("option_header_row"), "500")
    expect(user.question).to_contain_text("500")
    user.type(user.field("option_header_row"), "")
    user.sees_ranking_of(data, keep_rows=["合计"], drop_rows=["r3"])


def test_a_typed_number_is_in_the_download_without_enter_or_is_refused(user):
    user.choose(RIVERS)
    user.cell("PH", "best").fill("７．５")
    report = user.download("xlsx").path().read_bytes()
    expected = pcarank.evaluate(RIVERS, directions={"PH": 7.5}).to_bytes("xlsx", "zh")
    sheets = [
        pd.read_excel(io.BytesIO(of), "综合得分及排名", engine="calamine")
        for of in (report, expected)
    ]
    pd.testing.assert_frame_equal(*sheets)

    user.pane("method")
    user.field("components_share_field").fill("60")
    options = {"directions": {"PH": 7.5}, "components": 0.6}
    csv = user.download("csv").path().read_bytes()
    assert csv == pcarank.evaluate(RIVERS, **options).to_bytes("csv")
    user.type(user.field("components_share_field"), "most")
    expect(user.question).to_contain_text("“most”不是数字")
    expect(user.button("download_docx")).to_be_hidden()
    user.button("dismiss").click()
    expect(user.field("components_share_field")).to_have_value("60%")
    user.sees_ranking_of(RIVERS, **options)


def test_many_columns_are_set_at_once_and_cells_are_pasted(user, tmp_path):
    data = saved(regions(60, 40), tmp_path / "wide.csv")
    user.choose(data)
    user.select("x30", "x39")
    user.for_all("role").select_option("excluded")
    dimensions = {}
    for name, first in (("经济", 0), ("社会", 10), ("环境", 20)):
        user.select(f"x{first}", f"x{first + 9}")
        user.type(user.for_all("level_0"), name)
        dimensions[name] = [f"x{k}" for k in range(first, first + 10)]
    user.paste(user.cell("x1", "direction"), "逆向\r\n正向\r\n10:200\r\n")
    options = {"exclude": [f"x{k}" for k in range(30, 40)], "dimensions": dimensions}
    user.sees_ranking_of(data, directions={"x1": "-", "x3": (10, 200)}, **options)

    user.section("components")
    figure = user.page.locator("figure", has_text="碎石图（社会）")
    figure.scroll_into_view_if_needed()
    expect(figure.locator("img")).not_to_have_js_property("naturalWidth", 0)
    with user.page.expect_download() as download:
        figure.get_by_role("button", name="PDF").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")


def test_composed_chinese_outlasts_an_update_and_its_enter_is_not_ours(user, visit, server, cities):
    user.choose(cities)
    other_tab = visit(server, beside=user)
    user.page.bring_to_front()
    (cell := user.cell("人均收入", "level_0")).click()
    method = user.page.context.new_cdp_session(user.page)
    for text in ("jing", "jing'ji"):
        ends = {"selectionStart": len(text), "selectionEnd": len(text)}
        method.send("Input.imeSetComposition", {"text": text, **ends})
    other_tab.cell("失业率", "direction").select_option("cost")
    expect(user.cell("失业率", "direction")).to_have_value("cost")
    method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    expect(cell).to_be_focused()
    method.send("Input.insertText", {"text": "经济"})
    for name in ("经济", "民生", "民生"):
        user.page.keyboard.press("Enter")
        user.page.keyboard.insert_text(name)
    user.page.keyboard.press("Enter")
    dimensions = {"经济": ["人均收入", "绿地面积"], "民生": ["失业率", "医生数"]}
    user.sees_ranking_of(cities, dimensions=dimensions, **COST)


def test_a_study_of_joined_files_is_repeated_from_its_toml(user, visit, server, tmp_path):
    frame = regions(20, 5)
    parts = [frame[["region", "x0", "x1"]], frame[["region", "x2", "x3", "x4"]]]
    paths = [
        saved(part, tmp_path / f"part_{name}.csv") for name, part in zip("ab", parts, strict=True)
    ]
    user.choose(paths[0])
    user.pane("data")
    user.choose(paths[1], button="add_files")
    user.pane("method")
    user.pick("option_method", user.say("method_oecd"))
    user.unfold("group_robustness")
    user.page.get_by_role("checkbox", name=user.say("option_robustness")).click()
    user.type(user.field("option_draws"), "40")
    study = user.save("study", tmp_path)
    options = pcarank.load_spec(study)
    assert (study.name, options["data"]) == ("part_a-study.toml", paths)
    assert (options["method"], options["robustness"]["draws"]) == ("oecd", 40)

    other = visit(server)
    other.drop(study)
    expect(other.page.get_by_role("note")).to_contain_text("part_a.csv、part_b.csv")
    other.drop(*paths)
    other.sees_ranking_of(**options)
    other.section("robustness")
    verdict = pcarank.evaluate(**options).robustness().findings()[-1].text("zh")
    expect(other.page.locator(".document:visible")).to_contain_text(verdict)


def test_a_dropped_sheet_and_model_are_understood(user, visit, server, tmp_path):
    data, sheet = EXAMPLES / "cities.csv", EXAMPLES / "cities_indicators.csv"
    user.drop(data)
    user.drop(sheet)
    user.sees_ranking_of(data, indicators=sheet)
    other = visit(server)
    other.drop(model := user.save("model", tmp_path))
    expect(other.page.get_by_text(other.say("no_new_rows"))).to_be_visible()
    other.drop(new := saved(pd.read_csv(data).dropna().head(6), tmp_path / "new.csv"))
    expected = pcarank.load_model(model).score(new)
    expect(other.shown()).to_have_text(expected.index.tolist())
    with other.page.expect_download() as download:
        other.button("download_scores_csv").click()
    assert pd.read_csv(download.value.path())["score"].tolist() == pytest.approx(expected["score"])


def test_any_row_of_a_long_table_is_found_explained_and_copied(user, tmp_path):
    # Large enough that a form's parser would have spooled it to disk.
    data = saved(regions(40_000, 5), tmp_path / "long.csv")
    result = pcarank.evaluate(data)
    user.choose(data)
    table = user.page.locator(".document .table").first
    table.get_by_role("button", name="名次").click()
    table.get_by_role("button", name="名次").click()
    expect(user.shown().first).to_have_text(result.ranking.index[-1])
    table.get_by_role("searchbox").fill("Ｒ31234")
    expect(user.shown()).to_have_text(["r31234"])
    table.get_by_role("button", name="复制").click()
    expect(table.get_by_role("button", name="已复制")).to_be_visible()
    lines = user.page.evaluate("navigator.clipboard.readText()").splitlines()
    rank = int(result.ranking.loc["r31234", "rank"])
    assert [line.split("\t")[:2] for line in lines] == [["region", "名次"], ["r31234", str(rank)]]
    table.locator("tbody tr").press("Enter")
    why = user.page.locator(".explanation")
    expect(why).to_contain_text(f"“r31234”排在第 {rank:,} 名")
    order = result.contributions.loc["r31234"].sort_values(ascending=False).index.tolist()
    expect(why.locator("tbody td:first-child")).to_have_text(order)


def test_long_checks_show_progress_and_can_be_stopped(user, tmp_path):
    data = saved(regions(3000, 12), tmp_path / "long.csv")
    (study := tmp_path / "study.toml").write_text("[robustness]\ndraws = 100000\n")
    user.choose(data, study)
    expect(user.page.locator(".progress")).to_contain_text("正在重抽样")
    user.button("stop").click()
    user.sees_ranking_of(data)
    user.section("robustness")
    expect(user.button("run_checks")).to_be_visible()


def test_grades_groups_and_the_weights_of_dimensions_are_set_in_the_method(user):
    options = pcarank.load_spec(EXAMPLES / "cities.toml")
    user.button("example_cities").click()
    user.pane("method")
    user.unfold("group_dimensions")
    names = list(pcarank.evaluate(**options).spec.dimensions)
    options["dimension_weights"] = dict(zip(names, range(1, 9), strict=False))
    for name, weight in options["dimension_weights"].items():
        user.type(user.page.locator(".pane.method").get_by_label(name, exact=True), str(weight))
    user.unfold("group_classes")
    user.pick("option_grades", user.say("grades_cuts"))
    user.type(user.field("grades_cuts_field"), "30，70")
    user.type(user.field("option_grade_labels"), "高、中、低")
    user.pick("option_carry", "片区")
    user.page.keyboard.press("Escape")
    user.sees_ranking_of(grades=[30, 70], grade_labels=[*"高中低"], carry=["片区"], **options)


def test_an_example_keeps_its_options_to_itself(user):
    user.button("example_rivers").click()
    options = pcarank.load_spec(EXAMPLES / "rivers.toml")
    assert options["directions"].keys() >= RIVER_DIRECTIONS.keys()
    user.sees_ranking_of(**options)
    assert user.download("data").path().read_bytes() == RIVERS.read_bytes()
    user.drop(RIVERS)
    user.sees_ranking_of(RIVERS)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_every_pane_and_section_opens(visit, server, lang):
    user = visit(server, lang)
    user.button("example_panel").click()
    user.sees_ranking_of(**pcarank.load_spec(EXAMPLES / "panel.toml"))
    for title in user.page.locator(".sections").get_by_role("tab").all():
        before = user.page.locator(".document:visible").inner_text()
        is_open = title.get_attribute("aria-selected") == "true"
        title.click()
        if not is_open:
            expect(user.page.locator(".document:visible")).not_to_have_text(
                before, use_inner_text=True
            )
    for pane, control in {"data": "header_row", "method": "method"}.items():
        user.pane(pane)
        expect(
            user.page.get_by_text(user.say(f"option_{control}"), exact=True).last
        ).to_be_visible()
    user.pane("scoring")
    expect(user.button("choose_new_rows")).to_be_visible()


def test_names_are_shown_as_typed(user, tmp_path):
    names = ["**bold** {{ 1 + 1 }} $a$", "<img src=/a.png>", "![b](/b.png) `c`", "[d](/d)"]
    table = correlated(8, 4).set_axis(names, axis=1).rename(index={"r0": "<i>r0</i>"})
    table[names[0]] = 1.0
    table.to_csv(path := tmp_path / "_e_ [f](g).csv")
    user.choose(path)
    expect(user.page.get_by_role("cell", name="<i>r0</i>").first).to_be_visible()
    expect(user.page.locator(".notes")).to_contain_text(names[0])
    expect(user.page.locator(".summary:visible")).to_contain_text(path.name)
    user.section("weights")
    for name in names:
        expect(user.page.locator(".document").get_by_role("cell", name=name).first).to_be_visible()
        expect(user.page.locator(".editor").get_by_text(name)).to_be_visible()
    assert user.page.locator("[src$='/a.png'], [src$='/b.png'], [href$='/d']").count() == 0


def test_a_click_in_a_panel_explains_that_row_in_that_period(user):
    user.button("example_panel").click()
    options = pcarank.load_spec(EXAMPLES / "panel.toml")
    user.sees_ranking_of(**options)
    ranking = pcarank.evaluate(**options).ranking
    tables = user.page.locator(".document:visible table")
    by_period = tables.filter(has=user.page.get_by_role("columnheader", name="2019")).first
    for table, line in ((tables.first, 0), (tables.first, 14), (by_period, 2)):
        row = table.locator("tbody tr").nth(line)
        unit, year = (cell.strip() for cell in row.locator("td").all_inner_texts()[:2])
        score = ranking.loc[(unit, 2024 if table is by_period else int(year)), "score"]
        row.click()
        expect(user.page.locator(".explanation")).to_contain_text(f"{abs(score):.4f}")
        user.button("close").click()


def test_refused_text_stands_while_other_cells_are_edited(user):
    user.choose(RIVERS)
    user.sees_ranking_of(RIVERS)
    user.type(user.cell("PH", "best"), "7O")
    user.type(user.cell("nutrient", "best"), "15")
    expect(user.cell("nutrient", "direction")).to_have_value("target")
    expect(user.question).to_contain_text("7O")
    expect(user.cell("PH", "best")).to_have_value("7O")
    expect(user.button("download_docx")).to_be_hidden()
    user.type(user.cell("PH", "best"), "7")
    user.sees_ranking_of(RIVERS, directions={"PH": 7, "nutrient": 15})


def test_a_click_tells_rows_of_one_name_apart(user, tmp_path):
    table = correlated(12, 6).set_axis(["Elm", "Oak", "Ash"] * 4).rename_axis("name")
    table.to_csv(path := tmp_path / "trees.csv")
    user.choose(path)
    ranking = pcarank.evaluate(path).ranking
    expect(user.shown()).to_have_count(12)
    user.page.locator(".document:visible table").nth(1).locator("tbody tr").nth(9).click()
    expect(user.page.locator(".explanation")).to_contain_text(
        f"{abs(ranking['score'].iloc[9]):.4f}"
    )
