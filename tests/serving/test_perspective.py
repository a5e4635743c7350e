import json
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.corpus.table import open_table
from evenhand.serving.attributes import attributes
from evenhand.serving.sentences import MAX_SENTENCES, in_utf16, sentences

SUGGEST = "/v1alpha1/comments:suggestscore"


def suggestion(text, **values):
    scores = {name: {"summaryScore": {"value": value}} for name, value in values.items()}
    return {"comment": {"text": text}, "attributeScores": scores}


def test_spans_count_utf16_units_and_obey_the_threshold(fake):
    running = fake()
    text = "Nice 🙂 day. You idiot!  Bye"
    reply = running.analyze(text, spanAnnotations=True, clientToken="t", languages=["en-GB"]).json()
    assert (reply["clientToken"], reply["languages"]) == ("t", ["en-GB"])
    scores = reply["attributeScores"]["TOXICITY"]
    assert scores["summaryScore"] == {"value": 0.75, "type": "PROBABILITY"}
    spans = [(span["begin"], span["end"], span["score"]["value"]) for span in scores["spanScores"]]
    assert spans == [(0, 12, 0.125), (13, 23, 0.75), (25, 28, 0.125)]

    wanted = {"TOXICITY@6": {"scoreThreshold": 0.5}, "PROFANITY": {"score_threshold": 0.5}}
    scores = running.analyze(text, spanAnnotations=True, requestedAttributes=wanted).json()["attributeScores"]
    assert list(scores) == ["TOXICITY@6"]
    assert [span["begin"] for span in scores["TOXICITY@6"]["spanScores"]] == [13]


def test_errors_are_perspectives_own(fake):
    running = fake()
    for text, fields, kind, message in [
        ("", {}, "COMMENT_EMPTY", "Comment must be non-empty."),
        ("é" * 10_241, {}, "COMMENT_TOO_LONG", "Comment text too long."),
        ("a", {"requestedAttributes": {}}, "NO_REQUESTED_ATTRIBUTES", "Missing requested_attributes"),
        (
            "a",
            {"requestedAttributes": {"THREAT": {}}},
            "INVALID_REQUEST",
            "Unknown requested attribute: THREAT",
        ),
        (
            "a",
            {"languages": "de"},
            "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
            "Attribute TOXICITY does not support",
        ),
        ("a", {"comment": {"text": "a", "type": "HTML"}}, "INVALID_REQUEST", "Currently, only 'PLAIN_TEXT'"),
        (
            "a",
            {"requestedAttributes": {"TOXICITY": {"scoreType": "RAW"}}},
            "INVALID_REQUEST",
            "Requested score",
        ),
        (7, {}, "INVALID_REQUEST", "Invalid value at 'comment.text'"),
    ]:
        error = running.analyze(text, **fields).json()["error"]
        assert (error["code"], error["status"], error["details"][0]["errorType"]) == (
            400,
            "INVALID_ARGUMENT",
            kind,
        )
        assert error["message"].startswith(message)
    assert running.analyze("é" * 10_240).is_success
    wanted = {"THREAT": {}, "TOXICITY": None}
    reply = running.analyze(" ", requestedAttributes=wanted, dropUnsupportedAttributes=True).json()
    assert list(reply["attributeScores"]) == ["TOXICITY"]


def test_no_value_in_any_field_is_a_server_error(fake, tmp_path):
    running = fake(feedback=tmp_path / "decisions.jsonl")
    odd = [None, True, -1, 10**400, float("nan"), "", "\ud800", [], ["\ud800"], [None], {}, {"\ud800": 1}]
    for value in odd:
        for change in [
            *({field: value} for field in ("comment", "languages", "clientToken", "spanAnnotations", "text")),
            {"comment": {"text": value}},
            {"comment": {"text": "a", "type": value}},
            {"requestedAttributes": value, "attributeScores": value},
            {"requestedAttributes": {"TOXICITY": {"scoreThreshold": value}}},
            {"requestedAttributes": {"TOXICITY": {"scoreType": value}}},
            suggestion("a", TOXICITY=value),
        ]:
            body = json.dumps(
                suggestion("a", TOXICITY=1) | {"requestedAttributes": {"TOXICITY": {}}} | change
            )
            for path in ("/v1alpha1/comments:analyze", SUGGEST, "/explain"):
                assert running.http.post(path, content=body).status_code in (200, 400), (path, body)


def test_labels_answer_to_perspectives_names():
    assert attributes(["toxicity", "severe_toxic", "Obscene"], {"INSULT": "toxicity", "THREAT": "gone"}) == {
        "TOXICITY": "toxicity",
        "INSULT": "toxicity",
        "SEVERE_TOXIC": "severe_toxic",
        "SEVERE_TOXICITY": "severe_toxic",
        "OBSCENE": "Obscene",
        "PROFANITY": "Obscene",
    }


def test_nothing_is_stored_unless_switched_on(fake, tmp_path):
    running = fake()
    before = set(tmp_path.rglob("*"))
    assert running.http.post(SUGGEST, json=suggestion("private", TOXICITY=1)).status_code == 403
    assert set(tmp_path.rglob("*")) == before


def test_decisions_are_appended_as_a_table(fake, tmp_path):
    path = tmp_path / "decisions.jsonl"
    running = fake(feedback=path, aliases={"INSULT": "toxicity"})
    for body, status in [
        (suggestion('two\n"lines" \ud83d', TOXICITY=0.25, INSULT=1, PROFANITY=1), 200),
        (suggestion("approved", APPROVED=1), 200),
        (suggestion("deleted", DELETED=1), 200),
        (suggestion("private", TOXICITY=1) | {"doNotStore": True}, 200),
        (suggestion("out of range", TOXICITY=2), 400),
        (suggestion("unknown", TOXICITY=1, THREAT=1), 400),
        (suggestion("no score"), 400),
    ]:
        assert running.http.post(SUGGEST, content=json.dumps(body)).status_code == status
    running.analyze("only analysed")
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    assert [(row["text"], row["toxicity"], row["obscene"]) for row in rows] == [
        ('two\n"lines" \ufffd', 0.25, 1),
        ("approved", 0, None),
        ("deleted", 1, None),
    ]
    assert len({row["id"] for row in rows}) == 3
    assert datetime.fromisoformat(rows[0]["time"]).tzinfo
    assert path.stat().st_mode & 0o077 == 0
    assert sum(map(len, open_table(path, ["text", "toxicity"]).batches())) == 3

    path.unlink()
    path.mkdir()
    assert running.http.post(SUGGEST, json=suggestion("a", TOXICITY=1)).status_code == 503


@pytest.mark.parametrize(
    "parts",
    [
        ["What kind of idiot name is foo?", " Sorry, I like your name."],
        ["Mr. J. Doe of the U.S. paid 3.50 at example.org!!", ' "Really?"', " So do I.", " Yes..."],
        ["a line", "\r\n\r\nanother "],
        ["你好。", "再见！"],
    ],
)
def test_sentences(parts):
    text = "".join(parts)
    assert [text[begin:end] for begin, end in sentences(text)] == [part.strip() for part in parts]


@given(st.text("aB .!\n。🙂", max_size=30), st.sampled_from([1, 600]))
def test_spans_leave_out_only_blanks(piece, repeats):
    text = piece * repeats
    spans = sentences(text)
    assert len(spans) <= MAX_SENTENCES
    assert "".join("".join(text[begin:end] for begin, end in spans).split()) == "".join(text.split())
    units = text.encode("utf-16-le")
    assert [units[2 * begin : 2 * end].decode("utf-16-le") for begin, end in in_utf16(text, spans)] == [
        text[begin:end] for begin, end in spans
    ]
