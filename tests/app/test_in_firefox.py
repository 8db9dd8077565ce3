"""The main flow in Firefox."""

import shutil

import pytest
from pages import DROP, PATIENCE
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.support.ui import Select, WebDriverWait
from tables import RIVERS

import pcarank

NAMES = "return [...document.querySelectorAll('.document .pickable td:first-child')]"
NAMES += ".map((cell) => cell.textContent)"


@pytest.fixture
def saving_firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (program and (driver := shutil.which("geckodriver"))):
        pytest.skip("Firefox and geckodriver are not both on the PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as started:
        started.set_window_size(1366, 900)
        yield started


def test_from_a_file_through_a_reload_to_a_download(saving_firefox, server, tmp_path):
    firefox = saving_firefox
    wait = WebDriverWait(firefox, PATIENCE, 0.1, [StaleElementReferenceException]).until

    def find(selector):
        return wait(lambda _: firefox.find_element("css selector", selector))

    def sees_ranking(**directions):
        result = pcarank.evaluate(RIVERS, directions=directions)
        names = result.ranking.index.astype(str).tolist()
        wait(lambda _: firefox.execute_script(NAMES)[: len(names)] == names)
        return result

    firefox.get(server.url)
    wait(lambda _: firefox.execute_script("return pcarank.key"))
    firefox.execute_script(f"({DROP})(arguments[0])", [[RIVERS.name, list(RIVERS.read_bytes())]])
    sees_ranking()
    Select(find('[data-name="germ"] [data-key="direction"]')).select_by_value("cost")
    (best := find('[data-name="PH"] [data-key="best"]')).send_keys("７")
    sees_ranking(germ="-")
    best.send_keys(webdriver.Keys.ENTER)
    sees_ranking(germ="-", PH=7)
    firefox.refresh()
    expected = sees_ranking(germ="-", PH=7).to_bytes("csv")
    find(".results:last-child .summary button:last-of-type").click()
    wait(lambda _: firefox.find_element("xpath", "//*[text()='排名（CSV）']")).click()
    saved = tmp_path / "rivers-pcarank.csv"
    wait(lambda _: saved.exists() and saved.stat().st_size >= len(expected))
    assert saved.read_bytes() == expected
