"""The report in headless Chromium."""

import csv
import shutil
import struct
from xml.etree import ElementTree

import pytest
from browser import PROGRAMS, open_report, start_browser, wait_for
from report_inputs import HOSTILE, WINDOW, plot, write_results
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("browser"),
    pytest.mark.skipif(
        not all(map(shutil.which, PROGRAMS)),
        reason="chromium and chromedriver are not both on PATH",
    ),
]
VIEW = "genomePlots[0].view"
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
        variants=5,
        flagged=[2],
    )
    other = write_results(folder / "b", population="b", contigs={"chr2": 3000}, sweeps=sweeps[1:2])
    genes = [("2", 2000, "LCT", "lactase"), ("2", 500, "QUIET", "=kinase"), ("Y", 1, "SRY", "")]
    genes.append(("10", 700, "ALONE", "another kinase"))
    (folder / "genes.gff").write_text(
        "".join(
            f"{chrom}\t.\tgene\t{at * WINDOW + 1}\t{(at + 1) * WINDOW}\t.\t.\t.\t"
            f"ID=G{at};Name={name};description={text}\n"
            for chrom, at, name, text in genes
        )
    )
    plot(results=[results, other], out=folder / "report.html", genes=folder / "genes.gff")
    return folder / "report.html"


@pytest.fixture
def page(browser, report):
    """The report, opened once for all the tests that share it. None may cause a console message."""
    if not browser.current_url.startswith(report.as_uri()):
        open_report(browser, report)
    browser.execute_script(
        "await Promise.all([show(0, Infinity), ...genomePlots.map(plot => plot.point(null))])"
    )
    yield browser
    assert browser.get_log("browser") == []


@pytest.fixture
def phone(page):
    screen = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    page.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
    figures = "[...document.querySelectorAll('.chart svg, .chart canvas')]"
    wait_for(page, f"{figures}.every(figure => figure.getBoundingClientRect().right <= 390)")
    yield page
    page.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": False})
    page.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    wait_for(page, f"{VIEW}.width() > 1000")


def find(browser, selector):
    element = browser.find_element("css selector", selector)
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
    return element


def texts(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent.trim())"
    return browser.execute_script(script, selector)


def zoom(browser, action):
    """The stretch of the axis that is shown once the action has changed it."""
    shown = f"{VIEW}.signal('shown')"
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
    assert {"Tajima's D", "All samples: region 1 (hard)"} <= set(
        texts(page, "#region-1-1 svg text")
    )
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
    assert "Flags: possible deletion, inversion or repeat" in texts(page, "#region-1-3 svg text")
    assert "Look at the read depth" in texts(page, "#region-1-3 .why")[0]


def test_the_genome_zooms_and_answers_a_hover(page):
    assert "possible gap" in hover(page, 1300 / 4000)
    # Zoomed out, a bar stands for several windows, and a lone sweep among them must not be lost.
    bars = f"{VIEW}.data('bars')"
    assert page.execute_script(f"return {bars}.length") < 700
    assert page.execute_script(f"return {bars}.filter(bar => bar.best.kind < 2).length") == 3

    menu = Select(find(page, ".genome select"))
    assert zoom(page, lambda: menu.select_by_visible_text("chr10")) == [3e8, 4e8]
    # The buttons zoom to the best region in view, and not to the middle.
    assert zoom(page, find(page, "[data-zoom='0.4']").click) == [290_050_000, 330_050_000]
    wait_for(page, f"{bars}.length === 401")
    assert "chr10:10,000,001–10,100,000" in (said := hover(page, 0.5))
    assert "region 1 (hard)" in said and "neutral" not in said
    drag = ActionChains(page, duration=0).drag_and_drop_by_offset(find(page, "#genome-1"), 200, 0)
    start, end = zoom(page, drag.perform)
    assert start < 2.85e8
    assert end - start == pytest.approx(4e7)
    assert zoom(page, find(page, "[data-zoom='Infinity']").click) == [0, 4e8]


def search(browser, text):
    """What the page says of it: the heading, and the cells of each population's row."""
    browser.execute_script("found.replaceChildren()")
    field = browser.find_element("id", "query")
    field.clear()
    field.send_keys(text, Keys.ENTER)
    heading = wait_for(browser, "found.querySelector('h4')?.textContent")
    cells = "row => [...row.cells].map(cell => cell.innerText)"
    rows = f"return [...found.querySelectorAll('tbody tr')].map({cells})"
    return heading, browser.execute_script(rows)


@pytest.mark.parametrize(
    ("text", "heading", "x", "results"),
    [
        (" lct ", "LCT chr2:200,000,001–200,100,000", 200_050_000, "region 3 (hard)|no sweep"),
        ("G500", "QUIET chr2:50,000,001–50,100,000", 50_050_000, "no sweep|no sweep"),
        ("another", "ALONE chr10:70,000,001–70,100,000", 370_050_000, "no sweep|not scanned"),
        ("RS48272", "rs48272 chr10:10,007,920", 310_007_919.5, "region 1 (hard)|not scanned"),
        ("2:950,000", "chr2:950,000", 949_999.5, "region 2 (soft)|region 1 (soft)"),
        ("chr2 120-121 Mb", "chr2:120,000,000–121,000,000", 120_499_999.5, "possible gap|no sweep"),
    ],
)
def test_a_search_goes_there_with_each_populations_evidence(page, text, heading, x, results):
    found, rows = search(page, text)
    assert found == heading
    assert [row[0] for row in rows] == ["All samples", "b"]
    for row, result in zip(rows, results.split("|"), strict=True):
        assert result in row[1]
    for view in ("genomePlots[0].view", "genomePlots[1].view"):
        shown = f"{view}.signal('shown')"
        start, end = wait_for(page, f"{shown}[1] - {shown}[0] < 5e6 && {shown}")
        assert start < page.execute_script(f"return {view}.signal('chosen')") == x < end
    if text.startswith("RS"):
        assert rows[0][-1] == "rank 2 in region 1, probability 0.15, in the credible set"


def test_a_search_offers_choices_or_says_why_there_is_nothing(page):
    assert search(page, "kinase") == ("2 matches", [])
    find(page, "#found li:last-child button").click()
    wait_for(page, "found.querySelector('h4').textContent.startsWith('ALONE')")
    assert search(page, "SRY")[1] == search(page, "chr10:999,000,000")[1] == []
    assert "outside the sequence" in texts(page, "#found p")[0]
    assert search(page, HOSTILE) == (f"Nothing matches “{HOSTILE}”", [])


def saved(browser, folder, name, ending):
    settings = {"behavior": "allow", "downloadPath": str(folder)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", settings)
    find(browser, f"button[aria-label='Save {name} as {ending.upper()}']").click()
    return WebDriverWait(browser, 30, 0.05).until(lambda _: next(folder.glob(f"*.{ending}"), None))


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("All samples, region 1 (hard)", "Peak at chr10:10,050,001 (90% interval 10,000,001–"),
        ("b: Confusion matrix", "b: Confusion matrix"),
        ("All populations at locus 3", "b: not scanned"),
        ("b, the genome", "QUIET"),
    ],
)
def test_a_figure_is_saved_as_svg_and_png(page, tmp_path, name, drawn):
    search(page, "QUIET")
    image = ElementTree.parse(saved(page, tmp_path, name, "svg")).getroot()
    assert drawn in " ".join(image.itertext())
    png = saved(page, tmp_path, name, "png").read_bytes()
    size = [3 * float(image.get(side)) for side in ("width", "height")]
    assert png[1:4] == b"PNG" and struct.unpack(">II", png[16:24]) == pytest.approx(size, abs=15)


def test_a_table_is_saved_and_copied_with_one_value_in_each_field(page, tmp_path):
    text = saved(page, tmp_path, "All samples regions", "tsv").read_text()
    rows = {row["rank"]: row for row in csv.DictReader(text.splitlines(), delimiter="\t")}
    expected = {"chrom": "chr10", "first_base": "10000001", "q_value": "1e-07", "s_low": "0.05"}
    assert expected.items() <= rows["1"].items() and rows["3"]["genes"] == "LCT"
    assert {line.count("\t") for line in text.splitlines()} == {len(rows["1"]) - 1}
    tables = "[...document.querySelectorAll('table')].map(table => asTsv([...table.rows]))"
    for other in page.execute_script(f"return {tables}"):
        assert len({line.count("\t") for line in other.splitlines()}) == 1
    assert len(texts(page, "main table")) == texts(page, ".save button").count("Save TSV")

    page.execute_script(
        "getSelection().selectAllChildren(document.querySelector('#table-1 tbody'));"
        "addEventListener('copy', event => { window.copied = event.clipboardData.getData('text') })"
    )
    ActionChains(page).key_down(Keys.CONTROL).send_keys("c").key_up(Keys.CONTROL).perform()
    assert wait_for(page, "window.copied") == text
    page.execute_script("getSelection().removeAllRanges()")


def test_the_keyboard_reaches_the_plot_and_moves_it(page):
    page.execute_script("arguments[0].focus()", find(page, ".genome select"))
    ActionChains(page).send_keys(Keys.TAB).perform()
    chart = page.switch_to.active_element
    assert chart.get_attribute("id") == "genome-1"
    for _ in range(5):
        start, end = zoom(page, lambda: chart.send_keys("+"))
    assert (start + end) / 2 == 310_050_000
    chart.send_keys(Keys.SHIFT, Keys.ARROW_RIGHT)
    wait_for(page, "document.querySelector('.genome .readout').innerText.includes(':10,100,001–')")
    step = (end - start) / 10
    moved = zoom(page, lambda: chart.send_keys(Keys.ARROW_LEFT))
    assert moved == pytest.approx([start - step, end - step], abs=1)
    wider = zoom(page, lambda: chart.send_keys("-"))
    assert wider[1] - wider[0] == pytest.approx(2.5 * (end - start))


def touch(browser, selector, *steps):
    """Each step has the fingers' places, as shares of the figure's width."""
    box = browser.execute_script(
        "return arguments[0].getBoundingClientRect()", find(browser, selector)
    )
    for index, shares in enumerate([*steps, ()]):
        fingers = [
            {"id": finger, "x": box["left"] + 40 + share * (box["width"] - 52), "y": 400}
            for finger, share in enumerate(shares)
        ]
        kind = "touchEnd" if not shares else "touchMove" if index else "touchStart"
        browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})


def test_a_tap_gives_a_windows_values_and_a_pinch_zooms(phone):
    touch(phone, "#genome-1", [0.325])
    wait_for(phone, "document.querySelector('.genome .readout').innerText.includes('possible gap')")
    touch(phone, "#region-1-1-chart", [0.5])
    readout = "document.querySelector('#region-1-1 .readout')"
    said = wait_for(phone, f"{readout}.innerText")
    assert "chr10:10,000,001–10,100,000" in said and "Tajima's D: -2.1" in said
    assert phone.execute_script(f"return {readout}.getBoundingClientRect().bottom") <= 800

    spread = [(0.3 - reach, 0.3 + reach) for reach in (0.1, 0.15, 0.2)]
    touch(phone, "#genome-1", *spread)
    shown = f"{VIEW}.signal('shown')"
    assert wait_for(phone, f"{shown}[1] < 2.7e8 && {shown}") == pytest.approx([6e7, 2.6e8], 0.02)


def test_it_fits_a_phone_where_a_shared_sweep_keeps_its_locus_in_view(phone):
    assert phone.execute_script("return document.documentElement.scrollWidth") <= 390
    scrolled, left = phone.execute_script(
        "const box = arguments[0].closest('.scroll'); box.scrollLeft = 999;"
        "return [box.scrollLeft, arguments[0].getBoundingClientRect().left]",
        find(phone, "#sharing td"),
    )
    assert scrolled > 50 and 0 < left < 20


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
    assert search(browser, GENE)[1][0][0] == HOSTILE
    assert browser.execute_script("return field('=1+1') + field('-2.1')") == "'=1+1-2.1"
    assert texts(browser, "img") == []
    assert browser.get_log("browser") == []
