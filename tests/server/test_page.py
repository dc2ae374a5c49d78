"""The page, in the system's Chromium."""

import os
import random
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
    page, faults = browser.new_page(permissions=["clipboard-read", "clipboard-write"]), []
    page.on("pageerror", lambda error: faults.append(error))

    def open_page(site):
        page.on("request", lambda x: x.url.startswith(site.url) or faults.append(x.url))
        page.goto(site.url)
        expect(page.locator("#source-name")).to_have_text("English")
        return page

    yield open_page
    page.close()
    assert not faults


def lines(page, pane="source"):
    return page.locator(f"#{pane} > div")


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def paste(page, text):
    page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+V")


def choose_file(page, name, content):
    page.locator("#file").set_input_files({"name": name, "mimeType": "", "buffer": content})


def downloaded(page, action):
    with page.expect_download() as download:
        action()
    return download.value.path().read_text("utf-8")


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
    page.locator("#copy").focus()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#alternatives li")).to_have_count(4)
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".sentence:focus")).to_have_text("Der köter sieht der kater ja.")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#doubts")).to_contain_text("unsure")
    page.locator("#correction").fill(HOSTILE)
    page.keyboard.press("Enter")

    page.reload()
    corrected = ["Der köter sieht der kater ja.", HOSTILE]
    expect(page.locator("#target .approved")).to_have_text(corrected)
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
    rows = page.locator("#documents > li")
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
    for key, request in [("wrong", "needs a key"), ("sesame", "not right")]:
        page.get_by_label(request).fill(key)
        page.keyboard.press("Enter")
    page.locator("#source").fill("The cat.")
    expect(page.locator("#target")).to_have_text("Der kater.")

    site.stop()
    page.locator("#source").fill(DOG)
    expect(page.get_by_text("The translation server is not answering.")).to_be_visible()
    choose_file(page, "notes.txt", DOG.encode())
    expect(page.locator("#documents")).to_contain_text("Waiting")
    assert downloaded(page, site.start) == HUND
    expect(page.locator("#target")).to_have_text(HUND)
    expect(page.locator("#gone")).to_be_hidden()
    site.stop()
    assert downloaded(page, page.get_by_role("link", name="notes.de.txt").click) == HUND


def test_the_source_is_edited_as_plain_text(visit, site):
    page = visit(site)
    page.keyboard.type("ab\n\ncd\n")
    for key in ("ArrowUp", "Backspace", "Backspace", "x", "End", "Delete", "y"):
        page.keyboard.press(key)
    paste(page, "<b>1</b>\r\n  2")
    page.keyboard.type("3")
    assert lines(page).all_text_contents() == ["abxcdy<b>1</b>", "  23"]
    for key in ("Control+A", "Backspace", "z", "Enter"):
        page.keyboard.press(key)
    page.reload()
    expect(lines(page)).to_have_text(["z", ""])


def test_keys_do_to_the_source_what_they_do_to_a_text_area(visit, site):
    page = visit(site)
    keys = "a b Space Enter Enter Backspace Delete ArrowLeft ArrowRight Shift+ArrowLeft Home"
    pressed = random.Random(0).choices(keys.split(), k=120)
    page.evaluate("document.body.append(document.createElement('textarea'))")
    for box in ("#source", "body > textarea"):
        page.locator(box).focus()
        for key in pressed:
            page.keyboard.press(key)
    typed = page.locator("body > textarea").input_value()
    assert lines(page).all_text_contents() == typed.split("\n")


def test_text_and_language_move_together_and_come_back(visit, own_site, word_model):
    site = own_site(word_model(), word_model("de", "en"))
    page = visit(site)

    def expect_source(language, text):
        expect(page.locator("#source-name")).to_have_text(language)
        expect(page.locator("#source")).to_have_text(text)

    site.backend.free.clear()
    paste(page, DOG)
    press(page, "Swap")
    expect(page.locator("#status")).to_contain_text("will swap")
    expect_source("English", DOG)
    site.backend.free.set()
    expect_source("German", HUND)
    page.keyboard.press("Control+Z")
    expect_source("English", DOG)

    expect(page.locator("#copy")).to_be_enabled()
    page.locator("#swap").dblclick()
    expect_source("English", DOG)
    press(page, "Clear", "Undo", "Clear")
    expect_source("English", "")
    page.keyboard.press("Control+Z")
    expect_source("English", DOG)


def test_blank_lines_are_copied(visit, site):
    page = visit(site)
    paste(page, text := "The cat.\n\n\n  The dog.")
    expect(page.locator("#copy")).to_be_enabled()
    copied = "navigator.clipboard.readText()"
    page.evaluate("navigator.clipboard.writeText('')")
    page.evaluate("navigator.clipboard.writeText = null")  # As over plain HTTP.
    press(page, "Copy")
    assert page.evaluate(copied) == "Der kater.\n\n\n  Der köter."
    page.locator("#source").press("Control+A")
    page.keyboard.press("Control+C")
    assert page.evaluate(copied) == text


@pytest.mark.parametrize("width", [1000, 360])
def test_a_long_text_stays_level_with_its_translation_and_the_controls_in_sight(visit, site, width):
    page = visit(site)
    page.set_viewport_size({"width": width, "height": 640})
    paste(page, "\n".join(f"The dog {'maybe ' * (n % 9)}sees." for n in range(30)))
    expect(page.locator("#status")).to_contain_text("sentences to check")
    for name in ("#status", "#copy", "#clear", "#source > :last-child", "#target > :last-child"):
        expect(page.locator(name)).to_be_in_viewport()
    tops = "(rows) => rows.map((x) => x.getBoundingClientRect().top - x.closest('.pane').offsetTop)"
    typed, mirrored, translated = (
        lines(page, pane).evaluate_all(tops) for pane in ("source", "mirror", "target")
    )
    assert typed == mirrored == pytest.approx(translated, abs=1)


@pytest.mark.parametrize(
    ("text", "passages"),
    [
        ("The dog sees\nthe cat. The bird\nhears.", ["The dog sees the cat. The bird hears."]),
        ("- The dog sees\n  the cat\n- the bird", ["- The dog sees the cat", "- the bird"]),
        ("The dog hears the kit-\nten.\nthe cat", ["The dog hears the kitten.", "the cat"]),
        ("The old dog in the garden sees\nAnna.", ["The old dog in the garden sees Anna."]),
        ("这只老狗在花园里看见了一只非常小的\n猫。", ["这只老狗在花园里看见了一只非常小的猫。"]),
        ("red apples\ngreen pears", None),
        ("Dear Anna,\nthe dog sees the cat.", None),
        ("The dog\nThe old dog in the garden sees the cat.", None),
        ("The old dog in the garden sees a cat\nThe old cat in the garden sees a dog", None),
    ],
    ids=range(9),
)
def test_only_wrapped_lines_are_joined(visit, site, text, passages):
    page = visit(site)
    with page.expect_request(
        lambda x: "/page/translate" in x.url and x.post_data_json["q"]
    ) as sent:
        paste(page, text)
    assert sent.value.post_data_json["q"] == (passages or text.split("\n"))
    if passages:
        page.get_by_label("Join wrapped lines").uncheck()
    expect(lines(page, "target")).to_have_count(text.count("\n") + 1)


def test_only_a_change_or_a_deliberate_approval_is_saved(visit, site):
    page = visit(site)
    paste(page, "The cat maybe sees.")
    page.locator("#target .doubtful").focus()
    for _ in range(4):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    expect(page.locator("#editor")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator("#corrections li")).to_have_count(0)
    page.locator("#target .doubtful").click()
    press(page, "Approve")
    expect(page.locator("#target .approved")).to_have_text("Der kater vielleicht sieht.")


def test_a_correction_is_shared_shown_as_a_near_match_and_withdrawn(visit, own_site, tmp_path):
    site = own_site(corrections=tmp_path / "fixes.csv")
    page = visit(site)
    page.on("dialog", lambda dialog: dialog.accept())
    paste(page, f"{DOG}\nThe dog hears the cat.")
    page.locator(".sentence").first.click()
    page.locator("#correction").fill(HOSTILE)
    press(page, "Save")
    page.locator("#target [data-match]").click()
    expect(page.locator("#editor .differs")).to_have_text(["hears", "sees"])
    expect(page.locator("#match-target")).to_have_text(HOSTILE)
    press(page, "Cancel")
    assert site.translate(DOG).json() == {"translatedText": HOSTILE}

    site.suggest(DOG, "Von jemand anderem.")
    page.reload()
    page.locator("#target").get_by_text("jemand").click()
    press(page, "Remove")
    expect(page.locator(".sentence").first).to_have_text(HUND)
    assert site.translate(DOG).json() == {"translatedText": HUND}


def test_a_correction_that_the_server_refuses_is_not_lost(visit, own_site, tmp_path):
    page = visit(own_site(corrections=tmp_path / "fixes.csv", corrections_bytes=60))
    paste(page, DOG)
    page.locator(".sentence").click()
    page.locator("#alternatives button").first.click()
    expect(page.locator("#status")).to_contain_text("only in this browser")
    expect(page.locator("#target .approved")).to_have_text("Der köter sieht der kater ja.")
    expect(page.get_by_role("button", name="Share")).to_be_visible()


@pytest.mark.parametrize("shares", [False, True])
def test_a_document_is_corrected_and_fetched_again(visit, own_site, tmp_path, shares):
    page = visit(own_site(corrections=tmp_path / "fixes.csv" if shares else None))
    content = b"The dog. The **cat** maybe sees.\n"
    downloaded(page, lambda: choose_file(page, "notes.md", content))
    expect(page.locator(".review > div").first).to_have_text("The <b>cat</b> maybe sees.")
    page.locator(".review .doubtful").click()
    page.locator("#correction").fill("Die Katze sieht wohl.")
    press(page, "Save")
    expect(page.locator("#correction:invalid")).to_be_visible()
    page.locator("#correction").fill("Die <b>Katze</b> sieht wohl.")
    press(page, "Save")
    result = downloaded(page, lambda: press(page, "Download with corrections"))
    assert result == "Der köter. Die **Katze** sieht wohl.\n"
    expect(page.locator(".review > div")).to_have_count(0)


def test_a_file_that_is_refused_gets_a_remedy(visit, site):
    page = visit(site)
    choose_file(page, "empty.txt", b"")
    expect(page.locator("#documents")).to_contain_text("It is empty")
    choose_file(page, "old.txt", "The dog sees Zoë.".encode("cp1252"))
    expect(page.locator(".sample")).to_have_text("The dog sees Zoë.")
    assert downloaded(page, lambda: press(page, "Translate")) == "Der köter sieht Zoë."
    catalogue = f'msgid ""\nmsgstr "Language: en\\n"\n\nmsgid "{HUND}"\nmsgstr ""\n'
    choose_file(page, "app.po", catalogue.encode())
    assert f'msgstr "{DOG}"' in downloaded(page, lambda: press(page, "Swap to German → English"))
