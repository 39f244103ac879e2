"""An auditor's work on the page, in real Chromium and Firefox."""

import json
import os
import re
import shutil
from pathlib import Path
from urllib.parse import parse_qs
from xml.etree import ElementTree

import pytest
from command_line import FLAWED, SOUND, WRONG, json_lines, record, shell_fixture  # noqa: F401
from playwright.sync_api import expect, sync_playwright
from quus.runners import main
from quus.runners.report.page import responses

MARKUP = "</script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'><!-- {{ 7 * 7 }}"
TRICKS = r"$\text{<img src=x onerror=ran=1>} \color{white} 1 \phantom{2} \hspace{999em}$ $\href{javascript:ran=1}{3}$"
CHAIN = "😀😀 Ann:\r\n8 * 7 + 5 = 54 + 5 = 59\n\n\u202e\x00\ud800 so 3 + 4 = 7. The answer is 7."
LATEX = "😀 **Half** of it:\n\\[\n\\frac{14}{2} + 1 = 9 - 2 = 7\n\\]\nIt costs $3 or $4. The answer is $\\boxed{7}$."
LATEX += "\n\n| fruit | box |\n|---|---|\n| pear | red |\n\n|pear| or |plum|"
TRUE_LINES = "".join(f"{a} + 100 = {a + 100}.\n" for a in range(100, 170))
TRACE = (
    f"<think>\n{TRUE_LINES}12 * 12 = 145.\n{TRUE_LINES}</think>\n{TRUE_LINES}3 + 4 = 8.\n8 - 1 = 7. The answer is 7."
)
SUMS = 45
RECORDS = [
    record(f"{MARKUP}\n{TRICKS}\n{FLAWED}", id=MARKUP, model=MARKUP, question=MARKUP, **{MARKUP: MARKUP}),
    record(CHAIN, id="chain", model="a&b=c #1+", question="Q?"),
    record(f"{SOUND} See sum 44.", id="ungraded", answer=None, question="Ungraded?"),
    record(None, id="failed", question="Failed?"),
    record(LATEX, id="latex", model="one", question="What is $7^1$?"),
    record(TRACE, id="trace", model="one", question="Ann has 3 plums, buys 4 and eats 1."),
    record(SOUND, id="twin", model="one", dataset="first"),
    record(WRONG, id="twin", model="two", dataset="second"),
    record(f"{SOUND} Also, 12 * 12 = 145.", id="twin", model="two", dataset="first"),
    *(
        {"id": f"sum{a}", "model": "adder", "problem": {"a": str(a), "b": "1"}, "response": f"Σ (It) is {a + a % 2}."}
        for a in range(SUMS)
    ),
]
EXECUTABLES = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox-esr", "firefox")}


@pytest.fixture(name="folder", scope="module")
def folder_fixture(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "in.jsonl").write_text(json_lines(*RECORDS))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(responses, "_PACK_CHARACTERS", 2000)
        main(["report", str(folder / "in.jsonl"), "--thinking", "-o", str(folder / "report.html")])
    return folder


@pytest.fixture(name="tab", scope="module", params=EXECUTABLES)
def tab_fixture(request, folder, tmp_path_factory):
    """One tab for all the tests, since Firefox takes seconds to open one."""
    executable = next(filter(None, map(shutil.which, EXECUTABLES[request.param])), None)
    if executable is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{request.param} is not on PATH")
    expect.set_options(timeout=30_000)
    # With this channel, Playwright drives an ordinary Firefox and not its own patched build.
    options = {"channel": "moz-firefox"} if request.param == "firefox" else {}
    options["downloads_path"] = downloads = tmp_path_factory.mktemp("downloads")
    with (
        sync_playwright() as playwright,
        getattr(playwright, request.param).launch(executable_path=executable, **options) as it,
    ):
        tab, address = it.new_page(), (folder / "report.html").as_uri()
        tab.downloads, tab.faults, local = downloads, [], (address, "data:", "blob:")
        tab.on("request", lambda request: request.url.startswith(local) or tab.faults.append(request.url))
        tab.on("console", lambda message: tab.faults.append(message.text))
        tab.on("pageerror", lambda error: tab.faults.append(error))
        tab.goto(address)
        tab.wait_for_selector("nav [aria-current]")
        yield tab


@pytest.fixture(name="page")
def page_fixture(tab):
    """Whatever a test does, the page must fetch nothing and log no error, such as a refused style.

    One test has a script refused on purpose, and a browser logs that when it likes.
    """
    yield tab
    faults, tab.faults = tab.faults, []
    assert [fault for fault in map(str, faults) if "script-src" not in fault] == []


def visit(page, address):
    page.evaluate(
        """address => new Promise(done => {
            history.replaceState(null, "", "#elsewhere");
            addEventListener("hashchange", () => done(), { once: true });
            location.hash = address;
        })""",
        address,
    )
    expect(page.locator(".view:not([hidden]) [aria-busy=true]")).to_have_count(0)


def query(page):
    return parse_qs(page.evaluate("location.hash").partition("?")[2], keep_blank_values=True)


def wait_for_count(page, count):
    expect(page.locator("#cards")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#found")).to_have_text(f"{count} of {len(RECORDS)}")


def text_of(page, selector):
    return "".join(page.locator(selector).all_text_contents())


def saved_by(page, selector):
    """Watches the folder, since Playwright misses some of Firefox's download events."""
    before = set(page.downloads.iterdir())
    page.click(selector)
    for _ in range(600):
        new = set(page.downloads.iterdir()) - before
        if new and all(path.suffix not in (".part", ".crdownload") and path.stat().st_size for path in new):
            return new.pop()
        page.wait_for_timeout(50)
    pytest.fail(f"{selector} saved nothing")


def test_markup_in_any_field_is_shown_and_never_run(page):
    visit(page, "#responses")
    assert text_of(page, "#cards .card[open] .id") == text_of(page, "#cards .question") == MARKUP
    assert page.locator("#cards dt").last.text_content() == page.locator("#cards dd").last.text_content() == MARKUP
    assert text_of(page, "#cards .response .formula") == "<img\xa0src=x\xa0onerror=ran=1>12"
    assert r"$\href{javascript:ran=1}{3}$" in text_of(page, "#cards .response")
    assert page.locator("math :is([style], [href], [width='999em'], mphantom)").count() == 0
    assert MARKUP in page.locator("#table-em td").all_text_contents()
    assert MARKUP in page.locator("#filters [name=model] option").all_text_contents()
    assert page.evaluate("[window.ran, document.querySelectorAll('img:not(figure img)').length]") == [None, 0]
    assert set(page.evaluate("[...document.images].map(image => image.naturalWidth > 0)")) == {True}

    # Were markup ever to get in, the page's policy would still stop it.
    refused = page.evaluate(
        """() => new Promise(done => {
            addEventListener("securitypolicyviolation", (event) => done(event.effectiveDirective));
            document.body.append(Object.assign(document.createElement("script"), { text: "ran = 1" }));
        })"""
    )
    assert (refused, page.evaluate("window.ran")) == ("script-src-elem", None)


def test_overlapping_steps_are_each_marked_and_explained_after_astral_characters(page):
    visit(page, "#responses?id=chain&source")
    work = page.locator("#cards .card[open] .response")
    expect(work.locator(".note b")).to_have_text(["✗1 refuted", "✓2 proved", "✓3 proved"])
    assert text_of(work, ".line") == CHAIN.replace("\u202e\x00\ud800", r"\u202e\u0000\ud800")
    assert work.locator(".note").first.locator("div").all_text_contents()[:2] == ["expected 61", "found 59"]
    assert text_of(work, "mark.refuted") == "8 * 7 + 5 = 54 + 5"
    for number, text in enumerate(["8 * 7 + 5 = 54 + 5", "54 + 5 = 59", "3 + 4 = 7"]):
        work.locator(".note a").nth(number).click()
        assert (text_of(work, "mark.current"), query(page)["step"]) == (text, [str(number + 1)])


def test_mathematics_is_typeset_with_its_steps_in_place_and_a_key_shows_the_source(page):
    visit(page, "#responses?id=latex")
    work = page.locator("#cards .card[open] .response")
    assert (text_of(work, "mrow.refuted"), text_of(work, "mrow.proved")) == ("142+1=9−2", "=7")
    above, below = (part.bounding_box() for part in work.locator("mfrac > *").all())
    assert above["y"] + above["height"] <= below["y"]
    assert (text_of(work, ".strong"), text_of(work, "[notation=box]")) == ("Half", "7")
    assert "It costs $3 or $4." in work.inner_text() and "**" not in work.inner_text()
    assert (work.locator(".cells").count(), work.locator(".line").last.inner_text()) == (2, "|pear| or |plum|")
    page.keyboard.press("s")
    expect(work.locator("math")).to_have_count(0)
    assert (text_of(work, ".line"), "source" in query(page)) == (LATEX, True)


def test_a_long_trace_opens_on_its_finding_and_keys_go_from_error_to_error(page):
    visit(page, "#responses?id=trace")
    card = page.locator("#cards .card[open]")
    assert card.locator(".excerpt mark").all_text_contents() == ["12 * 12 = 145", "3 + 4 = 8"]
    expect(card.locator(".excerpt").last).to_be_in_viewport()
    assert (card.locator(".fold").count(), card.locator(".response .note").count() < 20) == (2, True)
    assert "140 proved" in text_of(card, ".part > summary")
    for key, text, place in (("n", "12 * 12 = 145", 1), ("n", "3 + 4 = 8", 2), ("p", "12 * 12 = 145", 1)):
        page.keyboard.press(key)
        expect(card.locator("mark.current")).to_have_text(text)
        expect(card.locator("mark.current")).to_be_in_viewport()
        assert text_of(card, ".place") == f"error {place} of 2"
    page.reload()
    expect(card.locator("mark.current")).to_be_in_viewport()
    card.locator(".unfold").click()
    assert card.locator(".response .note").count() == 3 * 70 + 3
    page.keyboard.press("j")
    expect(card.locator(".id")).to_have_text("twin")


def test_the_address_keeps_the_filters_the_page_and_the_response(page):
    visit(page, "#responses")
    ids = page.locator("#cards .id")
    page.fill("#search", "σ (it)")
    wait_for_count(page, SUMS)
    page.select_option("#filters [name=outcome]", "wrong answer")
    page.click("#next")
    expect(ids).to_have_text(["sum40", "sum42", "sum44"])
    ids.last.click()
    assert query(page) == {"search": ["σ (it)"], "outcome": ["wrong answer"], "page": ["2"], "id": ["sum44"]}
    page.reload()
    expect(page.locator("#cards .card[open] .id")).to_have_text("sum44")
    assert (ids.count(), page.input_value("#search")) == (3, "σ (it)")
    page.evaluate("history.back()")
    expect(ids).to_have_count(20)
    page.click("#clear")
    wait_for_count(page, len(RECORDS))
    page.check("#open-all")
    expect(page.locator("#cards .card[open] > .body")).to_have_count(20)


def test_a_link_finds_its_response_whatever_else_has_that_id_or_those_words(page):
    visit(page, "#responses?search=+sum+44")
    assert page.locator("#cards .id").all_text_contents() == ["sum44", "ungraded"]
    visit(page, "#responses?search=twin&open=all")
    links = [link.get_attribute("href") for link in page.locator("#cards .tools a:text-is('Link')").all()]
    for link, outcome in zip(links, ("consistent", "wrong answer", "false step"), strict=True):
        visit(page, link)
        assert text_of(page, "#cards .card[open] .outcome") == outcome
    visit(page, "#responses?model=adder&id=chain")
    assert (text_of(page, "#cards .card[open] .id"), query(page)) == ("chain", {"id": ["chain"]})
    visit(page, "#responses?id=absent")
    expect(page.locator("#unknown")).to_be_visible()


def test_the_finding_a_cell_and_a_bar_each_lead_to_their_responses(page):
    visit(page, "#results")
    assert re.fullmatch(r"\s*5 of 28 right answers have a false step.\s*", page.text_content("#finding"))
    page.locator(".lead a").last.click()
    expect(page.locator("#cards .card[open] .verdict")).to_contain_text("side check")
    visit(page, "#results")
    page.locator("#figure-em svg a", has_text="adder, incomplete").first.click()
    expect(page.locator("#filters [name=model]")).to_have_value("adder")
    expect(page.locator("#cards .outcome").first).to_have_text("incomplete")
    page.evaluate("history.back()")
    expect(page.locator("#figure-em")).to_be_in_viewport()
    cell = page.locator("#table-errors tr", has_text="adder").locator("td[title] a").nth(1)
    count = cell.evaluate("link => parseInt(link.parentNode.title)")
    cell.click()
    wait_for_count(page, count)


def test_a_table_sorts_keeps_its_heading_in_sight_and_downloads(page):
    visit(page, "#table-causes")
    table = page.locator("#table-causes")
    for is_descending in (True, False):
        table.locator("th", has_text="responses").click()
        counts = list(map(int, table.locator("td:last-child").all_text_contents()))
        assert counts == sorted(counts, reverse=is_descending) and len(set(counts)) > 2
    assert query(page) == {"table-causes": ["responses"]}
    scroller = table.locator(".scrolls")
    assert scroller.evaluate("box => { box.style.maxHeight = '90px'; box.scrollTop = 999; return box.scrollTop }") > 30
    assert table.locator("th").first.bounding_box()["y"] == pytest.approx(scroller.bounding_box()["y"], abs=3)
    assert saved_by(page, "#table-em a:text('CSV')").read_text().startswith("task,model,n,")


def test_two_models_on_one_problem_and_two_data_sets_stand_side_by_side(page):
    visit(page, "#responses?id=twin&by=one")
    page.click("#cards .card[open] a:text('Compare with 2 others')")
    expect(page.locator("#pair .outcome")).to_have_text(["consistent", "wrong answer"])
    left, right = (side.bounding_box() for side in page.locator(".side").all())
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]
    page.select_option("[name='right.data set']", "first")
    expect(page.locator("#pair .outcome")).to_have_text(["consistent", "false step"])
    visit(page, "#compare?left.data+set=first&right.data+set=second")
    rows = [row.locator("td").all_text_contents()[:3] for row in page.locator("#tally tbody tr").all()]
    assert rows == [["first", "2", "100.0%2"], ["second", "1", "0.0%0"]]


def test_a_figure_of_chosen_models_is_saved_and_its_command_runs(page, folder, shell):
    visit(page, "#figure?model=one&model=adder")
    page.uncheck("#chart-model [value=adder]")
    page.check("#chart-model [value=two]")
    assert query(page) == {"model": ["one", "two"]}
    texts = set(ElementTree.parse(saved_by(page, "#chart-save")).getroot().itertext())
    assert {"one", "two", "first", "second"} <= texts and "adder" not in texts
    options = page.text_content("#chart-command").split()[5:]
    printed = shell.run("report", str(folder / "in.jsonl"), *options).out
    assert "| two " in printed and "adder" not in printed


def test_a_dispute_outlasts_a_reload_and_judge_reads_its_file(page, folder, shell):
    visit(page, "#responses?id=chain&step=1")
    page.keyboard.press("d")
    page.fill("#dispute-note", "just a <b>typo</b>")
    page.click("#dispute-keep")
    page.click("#cards .card[open] .tools .dispute")
    page.select_option("#dispute-reader", "right answer")
    page.click("#dispute-keep")
    page.reload()
    expect(page.locator("#cards .response .disputed")).to_have_text("disputed: true")
    visit(page, "#disputes")
    expect(page.locator("#disputes-list li")).to_have_count(2)
    saved = shell.write("disputes.jsonl", saved_by(page, "#disputes-save").read_text())
    judged = shell.run("judge", str(folder / "in.jsonl"), saved, "-o", "-")
    (conflict,), (settled,) = (json.loads(judged.out)[name] for name in ("conflicts", "settled"))
    assert (conflict["text"], conflict["quus"], settled["dispute"]) == ("8 * 7 + 5 = 54 + 5", "refuted", "verdict")
    assert "note: just a <b>typo</b>" in judged.err

    page.locator("#disputes-list button").first.click()
    page.click("#dispute-withdraw")
    expect(page.locator("#disputes-list li")).to_have_count(1)
    page.set_input_files("#disputes-load", Path(saved).resolve())
    expect(page.locator("#disputes-list li")).to_have_count(2)


def test_no_view_scrolls_sideways_on_a_phone(page):
    size = page.viewport_size
    page.set_viewport_size({"width": 390, "height": 700})
    for address in ("#results", "#responses?open=all", "#compare", "#figure", "#disputes", "#method"):
        visit(page, address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, address
    page.set_viewport_size(size)
