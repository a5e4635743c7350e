import shutil

import pytest
from playwright.sync_api import expect, sync_playwright


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not on PATH")
    offline = [
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=offline)
        yield browser.new_page()
        browser.close()


def test_a_comment_shows_scores_sentences_and_swaps(fake, page):
    running = fake(api_key="k")
    faults, requests = [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(running.url)
    parts = ["I am a Muslim 🙂 <img src=x onerror=alert(1)>.", "You idiot!"]
    page.get_by_label("Comment").fill(" ".join(parts))
    expect(page.get_by_role("alert")).to_contain_text("API key")
    page.get_by_label("API key").fill("k")

    expect(page.locator("#verdict")).to_have_text("Flagged")
    expect(page.locator("#model")).to_have_text("evenhand, version 1")
    expect(page.locator("#scores tr").first).to_have_text("toxicity75.0%")
    expect(page.locator("mark")).to_have_text(parts)
    expect(page.locator("mark.flagged")).to_have_text(parts[1:])
    expect(page.locator("#swaps")).to_contain_text("I am a Jew 🙂 <img")
    assert page.locator("img").count() == 0

    page.get_by_role("button", name="a disagreement").click()
    expect(page.locator("#verdict")).to_have_text("Not flagged")
    expect(page.locator("#swaps tr")).to_have_count(0)
    page.get_by_label("Comment").fill("x" * 30_000)
    expect(page.get_by_role("alert")).to_contain_text("too long")
    expect(page.locator("#result")).to_be_hidden()
    assert not faults
    assert all(url.startswith(running.url) for url in requests)
