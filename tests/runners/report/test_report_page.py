"""The page, in real Chromium."""

import os
import shutil
from pathlib import Path

import pytest
from command_line import FLAWED, SOUND, WRONG, json_lines, record
from playwright.sync_api import expect, sync_playwright
from quus.runners import main
from quus.runners.report.page import responses

MARKUP = "</script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'><!-- {{ 7 * 7 }}"
CHAIN = "😀😀 Ann:\r\n8 * 7 + 5 = 54 + 5 = 59\n\n\u202e\x00\ud800 so 3 + 4 = 7. The answer is 7."
SUMS = 45
RECORDS = [
    record(f"{MARKUP}\n{FLAWED}", id=MARKUP, model=MARKUP, question=MARKUP, **{MARKUP: MARKUP}),
    record(CHAIN, id="chain", model="a&b=c #1+"),
    record(SOUND, id="ungraded", answer=None),
    record(None, id="failed"),
    record(WRONG, id="wrong"),
    *(
        {"id": f"sum-{a}", "model": "adder", "problem": {"a": str(a), "b": "1"}, "response": f"Σ (It) is {a + a % 2}."}
        for a in range(SUMS)
    ),
]


@pytest.fixture(name="browser", scope="module")
def browser_fixture():
    executable = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if executable is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=executable) as browser:
        yield browser


@pytest.fixture(name="address", scope="module")
def address_fixture(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "in.jsonl").write_text(json_lines(*RECORDS))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(responses, "_PACK_CHARACTERS", 1000)
        main(["report", str(folder / "in.jsonl"), "-o", str(folder / "report.html")])
    return (folder / "report.html").as_uri()


@pytest.fixture(name="page")
def page_fixture(browser, address):
    """Whatever a test does, the page must fetch nothing and log no error, such as a breach of its policy."""
    expect.set_options(timeout=60_000)
    page, faults = browser.new_page(), []
    page.on("request", lambda request: request.url.startswith((address, "data:")) or faults.append(request.url))
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.goto(address)
    wait_for_count(page, len(RECORDS))
    page.faults = faults
    yield page
    page.close()
    assert faults == []


def wait_for_count(page, count):
    expect(page.locator("#found")).to_have_text(f"{count} of {len(RECORDS)}")
    expect(page.locator("#cards")).to_have_attribute("aria-busy", "false")


def test_markup_in_any_field_is_shown_and_never_run(page):
    card = page.locator(".card").first
    assert card.locator(".id").text_content() == card.locator(".question").text_content() == MARKUP
    assert "".join(card.locator(".line").all_text_contents()) == f"{MARKUP}\n{FLAWED}"
    assert card.locator("dt").last.text_content() == card.locator("dd").last.text_content() == MARKUP
    assert MARKUP in page.locator("#table-em td").all_text_contents()
    assert MARKUP in page.locator("[name=model] option").all_text_contents()
    assert page.evaluate("[window.ran, document.querySelectorAll('img:not(figure img)').length]") == [None, 0]
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3

    # Were markup ever to get in, the page's policy would still stop it.
    with page.expect_console_message(lambda message: "Content Security Policy" in message.text):
        page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))")
    assert page.evaluate("window.ran") is None
    page.faults.pop()


def test_overlapping_steps_are_each_marked_and_explained_after_astral_characters(page):
    card = page.locator(".card", has=page.locator(".id:text-is('chain')"))
    card.locator("summary").click()
    expect(card.locator(".note b")).to_have_text(["✗1 refuted", "✓2 proved", "✓3 proved"])
    assert "".join(card.locator(".line").all_text_contents()) == CHAIN.replace(
        "\u202e\x00\ud800", r"\u202e\u0000\ud800"
    )
    assert card.locator(".note").first.locator("div").all_text_contents() == ["expected 61", "found 59"]
    assert "".join(card.locator("mark.refuted").all_text_contents()) == "8 * 7 + 5 = 54 + 5"
    for note, text in zip(card.locator(".note").all(), ["8 * 7 + 5 = 54 + 5", "54 + 5 = 59", "3 + 4 = 7"], strict=True):
        page.mouse.move(0, 0)
        note.focus()
        assert "".join(card.locator("mark.pointed").all_text_contents()) == text
    strokes = page.evaluate(
        "[...document.querySelectorAll('.key mark')].map(m => getComputedStyle(m).textDecorationStyle)"
    )
    assert len(set(strokes)) == 5


def test_every_response_can_be_paged_to_and_opened(page):
    ids = [each["id"] for each in RECORDS]
    page.check("#open-all")
    for start in range(0, len(ids), 20):
        if start:
            page.click("#next")
        expect(page.locator(".id")).to_have_text(ids[start : start + 20])
        expect(page.locator(".card > .body")).to_have_count(len(ids[start : start + 20]))
    expect(page.locator("#next")).to_be_disabled()
    page.fill("#page", "2")
    page.press("#page", "Enter")
    expect(page.locator(".id")).to_have_text(ids[20:40])


def test_filters_and_search_combine_and_survive_a_reload(page):
    page.fill("#search", "σ (it)")
    wait_for_count(page, SUMS)
    page.select_option("[name=outcome]", "incomplete")
    page.select_option("[name=size]", "1")
    wait_for_count(page, 5)
    page.reload()
    expect(page.locator(".id")).to_have_text([f"sum-{a}" for a in (1, 3, 5, 7, 9)])
    page.fill("#search", ".*")
    wait_for_count(page, 0)
    page.click("#clear")
    wait_for_count(page, len(RECORDS))


def test_each_count_in_a_table_links_to_that_many_responses(page):
    links = page.locator("td a").all()
    assert len(links) > 15
    for link in links:
        page.evaluate("document.getElementById('found').textContent = ''")
        link.evaluate("link => link.click()")
        wait_for_count(page, link.text_content())


def test_a_table_downloads_and_a_narrow_screen_needs_no_sideways_scrolling(page):
    with page.expect_download() as download:
        page.click("#table-em a:text('CSV')")
    assert Path(download.value.path()).read_text().startswith("task,model,n,")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
