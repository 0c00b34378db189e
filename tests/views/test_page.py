import os
import shutil
from dataclasses import replace

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By

from dynapro_allennlp.procedure import LOCATION, Entity, Procedure, State, Timeline, Transition
from dynapro_allennlp.views.page import comparison, page
from tests.helpers import PROCEDURES, grid

ATTACK = '"><img src=x onerror="document.title=1"></style><script>document.title=1</script>'
STEPS = ("Ice forms in the steel tray.", "It slides off the tray to the floor.", "It melts.")
STATES = (State("-"), State("steel tray", 1, 17, 27, 0.9), State("floor", 2, 30, 35, 0.3), State("-", confidence=0.9))
KINDS = tuple(map(Transition, ("create", "move", "destroy")))
TRACKED = Procedure("1", STEPS, (Entity("ice"),), (Timeline("ice", LOCATION, STATES, KINDS),))


@pytest.fixture(scope="module")
def browser():
    binary, driver = map(shutil.which, ("chromium", "chromedriver"))
    if not (binary and driver):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    for flag in [*flags.split(), "disable-sync", *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


@pytest.fixture
def show(browser, tmp_path):
    def load(html, width=1200):
        (tmp_path / "page.html").write_text(html)
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        browser.get((tmp_path / "page.html").as_uri())
        return lambda selector: browser.find_elements(By.CSS_SELECTOR, f"section {selector}")

    return load


def test_events_and_doubt_are_told_in_signs_and_words(show):
    find = show(page(TRACKED))
    assert [event.text for event in find(".event")] == ["+ steel tray", "\u2192 floor 30%", "\u00d7 gone"]
    assert [needs.text for needs in find(".needs")] == ["Needs step 1 (ice)", "Needs step 2 (ice)"]


def test_a_value_leads_to_its_words(show, browser):
    find = show(page(TRACKED))
    for link in find(".entry a"):
        link.click()
        assert [mark.text for mark in find("mark:target")] == [link.text]
        ActionChains(browser).move_to_element(find("h2")[0]).move_to_element(link).perform()
        assert [mark.text for mark in find("mark.lit")] == [link.text]


@pytest.mark.parametrize("width", [360, 800, 1600])
def test_neither_page_overflows_or_loads_anything(show, browser, width):
    wide = grid({f"entity{index}": "-,cup" for index in range(30)}, ["x" * 300])
    for html in (page(wide), comparison([(wide, wide)])):
        assert all(event.get_attribute("offsetWidth") != "0" for event in show(html, width)(".event")[:2])
        assert browser.execute_script("return document.documentElement.scrollWidth") <= width
        assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_text_stays_text(show, browser):
    hostile = replace(grid({ATTACK: f"-,{ATTACK}"}, [ATTACK], ATTACK), topic=ATTACK, not_steps=(ATTACK,))
    for html in (page(hostile), comparison([(hostile, hostile)])):
        find = show(html)
        assert (browser.title != "1", find("img"), find("script")) == (True, [], [])
        assert find("tbody th")[1].text == f"1. {ATTACK}"


def test_the_comparison_puts_the_worst_first_and_shows_both_sides(show):
    rows = {"right": "?,cup,-", "worst": "-,-,pot", "place": "?,pot,-"}
    find = show(
        comparison([(grid({"e": row}, None, name), grid({"e": "?,cup,-"}, None, name)) for name, row in rows.items()])
    )
    assert [heading.text.split()[1] for heading in find("h2")] == ["worst", "place", "right"]
    assert find(".differs")[-1].text.split() == ["gold", "\u2192", "cup", "model", "\u2192", "pot"]


def test_score_writes_the_comparison(command, tmp_path):
    assert command("dynapro", "score", PROCEDURES, PROCEDURES, "--html", tmp_path / "errors.html").status == 0
    assert (tmp_path / "errors.html").read_text().count("0 missed, 0 wrong") == len(PROCEDURES.read_text().splitlines())
