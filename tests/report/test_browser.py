"""The pages in headless Chromium. `visit` itself checks for errors, requests and overflow."""

from xml.etree import ElementTree

import pytest

from tests.report.reading import SCRIPT
from versebase.explain.explanation import Explanation, Value
from versebase.explain.page import songs_page

WIDTHS = (1400, 360)


@pytest.mark.parametrize("width", WIDTHS)
def test_every_drawing_of_the_report_loads(visit, report_file, width):
    with visit(report_file, width) as page:
        widths = page.evaluate("[...document.images].map((image) => image.naturalWidth)")
        assert len(widths) > 20 and all(widths)
        assert page.get_by_role("cell", name=SCRIPT).first.is_visible()


def test_the_catalogue_is_searched_by_every_word_typed(visit, report_file):
    with visit(report_file) as page:
        page.fill("#features input", "RHYME_density syllables")
        rows = page.locator("#features tbody tr:visible td:first-child")
        assert rows.all_inner_texts() == ["rhyme_density"]
        page.fill("#features input", "")
        assert rows.count() > 400


def test_figures_and_tables_are_saved(visit, report_file):
    def saved(kind):
        with page.expect_download() as download:
            page.locator(f"#genres a[download$='.{kind}']").first.click()
        return download.value.path().read_text("utf-8")

    with visit(report_file) as page:
        assert ElementTree.fromstring(saved("svg")).tag.endswith("svg")
        assert saved("csv").startswith("Model,")
        assert r"\toprule" in saved("tex")


@pytest.mark.parametrize("width", WIDTHS)
def test_each_layer_of_a_song_switches_on_and_off(visit, trained, invoke, tmp_path, width):
    path = tmp_path / "song.html"
    path.write_bytes(invoke("show", "Yung Parallax", "Five Stars", "--html").stdout_bytes)
    looks = """() => [...document.querySelectorAll(".lyrics *")].map((element) => {
        const style = getComputedStyle(element);
        return [style.display, style.color, style.backgroundColor, style.boxShadow].join();
    }).join()"""
    with visit(path, width) as page:
        assert page.inner_text("h1") == SCRIPT
        switches = page.get_by_role("checkbox").all()
        for switch in switches:
            switch.uncheck()
        seen = {page.evaluate(looks)}
        for switch in switches:
            switch.check()
            seen.add(page.evaluate(looks))
        counts = page.locator(".switches small").all_inner_texts()
        assert len(seen) == 1 + sum(count != "0" for count in counts) == 8
        page.uncheck("[name=rhymes]")
        page.locator(".end_rhymes").first.hover()
        assert page.locator(".related").all_inner_texts() == ["sleet", "feet"]
        page.click("summary")


def test_a_long_feature_name_does_not_hide_its_percentile(visit, tmp_path):
    value = Value("imagery_consciousness_alteration_ratio", "imagery", "", 0.0419, 0.00683, 98, 3)
    song = Explanation("T", None, "ok", None, "la", {}, [value], None, compared_with="the others")
    (tmp_path / "song.html").write_bytes(songs_page([song], []))
    with visit(tmp_path / "song.html") as page:
        assert page.locator("aside .scroll").evaluate("box => box.scrollWidth <= box.clientWidth")
