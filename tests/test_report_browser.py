"""The report in headless Chromium."""

import shutil

import pytest
from browser import PROGRAMS, open_report, start_browser, wait_for
from report_inputs import HOSTILE, WINDOW, plot, write_results
from selenium.webdriver import ActionChains
from selenium.webdriver.support.select import Select

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not all(map(shutil.which, PROGRAMS)),
        reason="chromium and chromedriver are not both on PATH",
    ),
]
CONTIG, GENE = "</script><img/src=x>'+alert(2)+'", '"><img src=x onerror=alert(3)>{{7*7}}'


@pytest.fixture(scope="module")
def browser():
    with start_browser() as started:
        yield started


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    sweeps = [("chr10", 100, "hard", 1e-7), ("chr2", 9, "soft", 2e-4), ("chr2", 2000, "hard", 0.03)]
    results = write_results(
        folder / "all",
        contigs={"chr2": 3000, "chr10": 1000},
        sweeps=sweeps,
        unscanned=[("chr2", 1000, 1600, "possible_gap")],
    )
    (folder / "genes.bed").write_text(f"2\t{2000 * WINDOW}\t{2001 * WINDOW}\tLCT\n")
    plot(results=[results], out=folder / "report.html", genes=folder / "genes.bed")
    return folder / "report.html"


@pytest.fixture
def page(browser, report):
    """The report, opened once for all the tests that share it. None may cause a console message."""
    if not browser.current_url.startswith(report.as_uri()):
        open_report(browser, report)
    yield browser
    assert browser.get_log("browser") == []


def find(browser, selector):
    element = browser.find_element("css selector", selector)
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
    return element


def texts(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent.trim())"
    return browser.execute_script(script, selector)


def zoom(browser, action):
    """The stretch of the axis that is shown once the action has changed it."""
    shown = "genomeViews[0].signal('shown')"
    before = browser.execute_script(f"return {shown}.join()")
    action()
    return wait_for(browser, f"{shown}.join() !== '{before}' && {shown}")


def hover(browser, share):
    """The tooltip at this share of the genome figure's width."""
    chart = find(browser, "#genome-1")
    width = chart.size["width"]
    x = round(40 + share * (width - 52) - width / 2)
    ActionChains(browser, duration=0).move_to_element_with_offset(chart, x, 0).perform()
    return wait_for(browser, "document.querySelector('#vg-tooltip-element.visible')?.innerText")


def test_it_opens_with_its_figures_and_loads_nothing(page):
    assert texts(page, "main h2") == [
        "The answer",
        "The genome",
        "Each region",
        "Can I trust it?",
        "Methods",
    ]
    assert texts(page, "#confusion-1 .mark-text.role-mark text")[:3] == ["83%", "10%", "7%"]
    assert {"Tajima's D", "Class probabilities"} <= set(texts(page, "#region-1-1 svg text"))
    assert page.execute_script("return performance.getEntriesByType('resource')") == []


def test_the_table_sorts_by_number_by_place_and_by_text(page):
    def sorted_by(title):
        column = texts(page, "#table-1 th button").index(title) + 1
        find(page, f"#table-1 th:nth-child({column}) button").click()
        return "".join(texts(page, "#table-1 td:first-child"))

    assert sorted_by("Region") == "231"
    assert sorted_by("q-value") == "123"
    assert sorted_by("q-value") == "321"
    assert sorted_by("Strength") == "213"
    assert sorted_by("Class") == "132"


def test_a_row_leads_to_its_region(page):
    assert texts(page, "#region-1-3 svg") == []
    find(page, "#table-1 tr:has(a[href='#region-1-3']) td:last-child").click()
    wait_for(page, "document.querySelector('#region-1-3[open] [data-drawn]')")
    top = page.execute_script(
        "return document.querySelector('#region-1-3').getBoundingClientRect().top"
    )
    assert 0 <= top < 100
    assert "LCT" in texts(page, "#region-1-3 svg text")


def test_the_genome_zooms_and_answers_a_hover(page):
    assert "possible gap" in hover(page, 1300 / 4000)
    # Zoomed out, a bar stands for several windows, and a lone sweep among them must not be lost.
    bars = "genomeViews[0].data('bars')"
    assert page.execute_script(f"return {bars}.length") < 700
    assert page.execute_script(f"return {bars}.filter(bar => bar.best.kind < 2).length") == 3

    menu = Select(find(page, ".genome select"))
    assert zoom(page, lambda: menu.select_by_visible_text("chr10")) == [3e8, 4e8]
    assert zoom(page, find(page, "[data-zoom='0.4']").click) == [3.3e8, 3.7e8]
    wait_for(page, f"{bars}.length === 400")
    assert "chr10:5" in hover(page, 0.55)
    drag = ActionChains(page, duration=0).drag_and_drop_by_offset(find(page, "#genome-1"), 200, 0)
    start, end = zoom(page, drag.perform)
    assert start < 3.25e8
    assert end - start == pytest.approx(4e7)
    assert zoom(page, find(page, "[data-zoom='Infinity']").click) == [0, 4e8]


def test_it_fits_a_phone(page):
    phone = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    try:
        figures = "[...document.querySelectorAll('.chart svg, .chart canvas')]"
        wait_for(page, f"{figures}.every(figure => figure.getBoundingClientRect().right <= 390)")
        assert page.execute_script("return document.documentElement.scrollWidth") <= 390
    finally:
        page.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_hostile_names_stay_text(browser, tmp_path):
    common = {"contigs": {CONTIG: 40}, "sweeps": [(CONTIG, 20, "hard", 0.01)], "notes": [HOSTILE]}
    results = [
        write_results(tmp_path / "one", population=HOSTILE, **common),
        write_results(tmp_path / "two", population="../x", verdict="unchecked", **common),
    ]
    (tmp_path / "genes.bed").write_text(f"{CONTIG}\t{20 * WINDOW}\t{21 * WINDOW}\t{GENE}\n")
    plot(results=results, out=tmp_path / "r.html", genes=tmp_path / "genes.bed", command=HOSTILE)
    open_report(browser, tmp_path / "r.html")

    assert texts(browser, "#overview td:first-child") == [HOSTILE, "../x"]
    assert texts(browser, "#table-1 .genes") == [GENE]
    assert f"Position on {CONTIG} (Mb)" in texts(browser, "#region-1-1 svg text")
    assert CONTIG in hover(browser, 0.5)
    assert texts(browser, "img") == []
    assert browser.get_log("browser") == []
