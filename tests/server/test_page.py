"""The page, in the system's Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from seq2rnn.config.schema import Part
from seq2rnn.files.corpora.parts import read_pairs

DOG, HUND = "The dog sees the cat.", "Der köter sieht der kater."
HOSTILE = """=1+1 <img src=x onerror="document.title='taken'"> &amp; ]]> 🦭"""

pytestmark = pytest.mark.slow
expect.set_options(timeout=10_000)


@pytest.fixture(scope="module")
def browser():
    found = [shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome")]
    if not any(found):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        path = next(filter(None, found))
        yield playwright.chromium.launch(executable_path=path, args=["--no-proxy-server"])


@pytest.fixture
def visit(browser):
    """Opens a server's page. It must raise no error, and ask for nothing from elsewhere."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))

    def open_page(site):
        page.on("request", lambda x: x.url.startswith(site.url) or faults.append(x.url))
        page.goto(site.url)
        expect(page.locator("#source-name")).to_have_text("English")
        return page

    yield open_page
    page.close()
    assert not faults


def test_typing_gives_a_translation_with_doubts_and_matching_words(visit, site):
    page = visit(site)
    page.keyboard.insert_text(f"🦭\n\n- {DOG}  The BIRD maybe hears.")
    expect(page.locator("#target > div").last).to_have_text(f"- {HUND} Der VOGEL vielleicht hört.")
    expect(page.locator("#target .doubtful")).to_have_text("Der VOGEL vielleicht hört.")
    page.locator("#target").get_by_text("kater", exact=True).hover()
    expect(page.locator(".lit")).to_have_text(["cat", "kater"])
    page.locator("#mirror").get_by_text("BIRD", exact=True).hover(force=True)
    expect(page.locator(".lit")).to_have_text(["BIRD", "VOGEL"])

    with page.expect_request("**/page/translate") as sent:
        page.keyboard.insert_text("\nThe cat.")
    assert sent.value.post_data_json["q"] == ["The cat."]
    expect(page.locator("#target > div").last).to_have_text("Der kater.")
    page.get_by_role("button", name="Swap").click()
    expect(page.locator("#source-name")).to_have_text("German")
    expect(page.locator("#target > div").last).to_have_text("The cat.")


def test_corrections_by_keyboard_outlast_a_reload_and_come_as_a_file_of_pairs(
    visit, site, word_model, tmp_path
):
    page = visit(site)
    page.keyboard.insert_text(f"{DOG} The bird maybe sees.")
    expect(page.locator(".sentence")).to_have_count(2)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#alternatives button")).to_have_count(4)
    for key in ("Tab", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".sentence:focus")).to_have_text("Der köter sieht der kater ja.")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#doubts")).to_contain_text("unsure")
    page.locator("#correction").fill(HOSTILE)
    page.keyboard.press("Enter")

    page.reload()
    corrected = ["Der köter sieht der kater ja.", HOSTILE]
    expect(page.locator("#target .corrected")).to_have_text(corrected)
    assert page.locator("img").count() == 0
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    sources = [DOG, "The bird maybe sees."]
    pairs = read_pairs(Part(path=str(file)), ("en", "de"))
    assert list(pairs) == list(zip(sources, corrected, strict=True))
    assert word_model().translate(sources, memory=file) == corrected

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove").last.click()
    expect(page.locator(".sentence")).to_have_text([HUND, HOSTILE])


def test_the_words_that_a_translation_lacks_are_marked_in_the_source(visit, own_site, word_model):
    translator = word_model()
    search = translator.search
    translator.search = lambda *arguments, **options: [
        [result._replace(missing=["cat"], warnings=["omission"]) for result in results]
        for results in search(*arguments, **options)
    ]
    page = visit(own_site(translator))
    page.keyboard.insert_text(DOG)
    expect(page.locator("#mirror .missing")).to_have_text(["cat"])
    page.locator("#target .doubtful").click()
    expect(page.locator("#doubts")).to_contain_text("lack words")
    page.locator("#correction").fill("Der Hund sieht die Katze.")
    page.keyboard.press("Enter")
    expect(page.locator("#mirror .missing")).to_have_count(0)


def test_a_dropped_document_comes_back(visit, site):
    page = visit(site)
    files = page.evaluate_handle(
        """(text) => {
            const files = new DataTransfer();
            for (const name of ["<i>.pdf", "notes.txt"]) files.items.add(new File([text], name));
            return files;
        }""",
        f"{DOG}\nThe cat maybe sees.\n",
    )
    with page.expect_download() as download:
        page.dispatch_event("h1", "drop", {"dataTransfer": files})
    assert download.value.suggested_filename == "notes.de.txt"
    assert download.value.path().read_text("utf-8").startswith(HUND)
    rows = page.locator("#documents li")
    expect(rows).to_contain_text(["2 passages, 1 of them doubtful", "<i>.pdfNot translated."])


def test_right_to_left_text_fits_a_phone(visit, site):
    page = visit(site)
    page.set_viewport_size({"width": 320, "height": 640})
    page.get_by_label("Direction").select_option(label="English → Arabic")
    page.locator("#source").fill(f"@anna sees the dog.\nhttps://example.org/{'a' * 200}")
    expect(page.locator("#target > div").first).to_have_text("@anna يرى هذا كلب.")
    expect(page.locator("#target > div").first).to_have_css("direction", "rtl")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_page_asks_for_the_key_and_outlives_the_server(visit, own_site):
    site = own_site(key="sesame")
    page = visit(site)
    page.locator("#source").fill("The cat.")
    for key, request in [("wrong", "needs a key"), ("sesame", "not right")]:
        page.get_by_label(request).fill(key)
        page.keyboard.press("Enter")
    expect(page.locator("#target")).to_have_text("Der kater.")

    site.stop()
    page.locator("#source").fill(DOG)
    expect(page.get_by_text("The translation server is not answering.")).to_be_visible()
    site.start()
    expect(page.locator("#target")).to_have_text(HUND)
    expect(page.locator("#gone")).to_be_hidden()
