import shutil

import numpy as np
import pyarrow as pa
import pytest
from playwright.sync_api import sync_playwright

from evenhand.fairness import Context, Rows, assess
from evenhand.fairness.quotes import LONGEST, masked
from evenhand.spec.manifest import Manifest
from evenhand.spec.policy import Policy

MARKUP = "<script>document.title='run'</script><img src=x> $\\a$ 한글"
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


def assessment(world, **context):
    texts = pa.array([f"comment {MARKUP} from jo@example.com, 555-010-0199"] * world.size)
    training = [
        {"step": step, "phase": str(step > 3), "learning_rate": 1e-4, "losses": {MARKUP: 1 / step}}
        for step in range(1, 9)
    ]
    return assess(
        Rows(world.toxic, {MARKUP: world.mentions["muslim"]}, texts=texts),
        world.model(punish=1, score_texts=lambda texts: np.linspace(0, 1, len(texts))),
        policy=Policy(cutoffs=[0.7]),
        serving=world.model(MARKUP, seed=2),
        best=world.model("release 1", seed=3),
        context=Context(MARKUP, provenance={MARKUP: MARKUP}, training=training, notes=[MARKUP], **context),
    )


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_report_is_self_contained_and_keeps_markup_as_text(world, tmp_path):
    assessment(world).write(tmp_path)
    address, problems, requests = (tmp_path / "report.html").as_uri(), [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 375, "height": 800})
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        assert problems == []
        assert [url for url in requests if not url.startswith("data:")] == [address]
        assert page.locator("script").count() == 0
        assert page.title() == MARKUP
        assert page.inner_text("h1") == "Refused"
        assert MARKUP in page.inner_text(".heat tbody th")
        assert page.inner_text("blockquote bdi") == f"comment {MARKUP} from [e-mail], [phone]"
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 4
        assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_comments_stay_out_of_everything_but_a_report_that_may_quote(world, tmp_path):
    assessment(world, quote_comments=False).write(tmp_path)
    assert not any(
        "comment &lt;" in f.read_text() or "comment <" in f.read_text() for f in tmp_path.iterdir()
    )
    found = assessment(world)
    card = found.model_card(Manifest(outputs=["toxicity"], encoder="tiny", window=128))
    assert "e-mail" not in card
    assert "example.com" not in card + str(found.metrics)
    assert "<script>" not in card
    assert f"| AUC | {found.metrics['auc']:.3f} (" in card


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Call +1 (555) 010-0199 now", "Call [phone] now"),
        ("010-1234-5678로 연락", "[phone]로 연락"),
        ("Write to jo.o'neil+x@mail.example.org.", "Write to [e-mail]."),
        ("In 2016, 1,500,000 voted, @jo", "In 2016, 1,500,000 voted, @jo"),
        (" " * (LONGEST - 6) + "someone@example.com", " " * (LONGEST - 6) + "[e-mai…"),
    ],
)
def test_contact_details_are_masked(text, expected):
    assert masked(text) == expected
