"""One multi-class run on made-up Korean comments, and every way of using its release."""

import json
import random
import unicodedata

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, f1_score, roc_auc_score

from evenhand.pipeline.running import run_recipe
from evenhand.serving import Scorer
from evenhand.serving.bulk import score_file
from evenhand.spec.recipe import Recipe

CLASSES = ["NOT", "LIKELY", "OFFEN"]
ENDINGS = {"NOT": "감사합니다", "LIKELY": "정말 이상하다", "OFFEN": "바보 멍청이"}
WORDS = ["오늘", "사람", "기사", "여자", "남자", "우리", "나라", "이거", "다시", "그냥", "아주", "소리"]
TEXTS = [f"오늘 기사 {ending}" for ending in ENDINGS.values()]


def comments(count):
    chance = random.Random(0)
    for number in range(count):
        said = chance.choices(CLASSES, [3, 1, 2])[0]
        label = said if chance.random() < 0.9 else chance.choice(CLASSES)
        yield {
            "text": " ".join([*chance.sample(WORDS, 3), ENDINGS[said]]),
            "offensiveness": f" {label.lower()}" if number % 2 else label,
            "sentiment": "" if number % 7 == 0 else "POS" if said == "NOT" else "NEG",
            "swearing": int(said == "OFFEN"),
            "women": number % 3 == 0,
        }


@pytest.fixture(scope="module")
def run(tmp_path_factory, tiny_bert):
    folder = tmp_path_factory.mktemp("classes")
    pd.DataFrame(comments(1200)).to_csv(folder / "comments.csv", index=False)
    recipe = Recipe(
        language="ko",
        data={"validation_share": 0.2, "test_share": 0.2, "identities": ["women"]},
        tasks={
            "offensiveness": {"columns": ["offensiveness"], "classes": CLASSES, "toxic": CLASSES[1:]},
            "sentiment": {"columns": ["sentiment"], "classes": ["NEG", "POS"], "weight": 0.5},
            "swearing": {"columns": ["swearing"]},
        },
        encoder=tiny_bert.name,
        train={"learning_rate": 1e-3, "epochs": 3, "pairing": 0.05},
    )
    run, outcome = run_recipe(recipe, folder / "comments.csv", folder / "root")
    assert outcome.state == "released", run.verdict.reasons
    return run


def test_scikit_learn_and_tfma_agree_with_the_metrics(run):
    import tensorflow_model_analysis as tfma

    rows, metrics = pd.read_parquet(run.predictions), run.metrics
    pair, known = (rows["label"], rows["offensiveness"]), rows.dropna(subset="label.sentiment")
    (evaluation,) = (run.folder.parents[1] / "pipeline/Evaluator/evaluation").glob("*/")
    analysed = tfma.load_eval_result(str(evaluation)).get_metrics_for_slice()
    for key, expected in {
        "macro_f1": f1_score(*pair, average="macro"),
        "auc": roc_auc_score(rows["label"] != "NOT", rows["toxicity"]),
        "f1": f1_score(rows["label.toxicity"], rows["flagged"]),
    }.items():
        assert metrics[key] == pytest.approx(expected) == analysed[key]["doubleValue"]
    assert metrics["confusion"] == confusion_matrix(*pair, labels=CLASSES).tolist()
    assert metrics["tasks"]["sentiment"]["macro_f1"] == pytest.approx(
        f1_score(known["label.sentiment"], known["sentiment"], average="macro")
    )
    assert metrics["identities"]["women"]["assessed"]
    assert metrics["probes"]["sentences"]
    assert set(pd.read_parquet(run.validation)) == set(rows) - {"flagged"}


def test_decomposed_hangul_scores_the_same_and_padding_hides_nothing(run):
    scorer = Scorer(run.model)
    scores = scorer.score(TEXTS)
    assert scores["offensiveness"].tolist() == CLASSES
    shares = scores[[f"offensiveness_{name.lower()}" for name in CLASSES]].to_numpy()
    np.testing.assert_allclose(shares.sum(1), 1, atol=1e-5)
    np.testing.assert_allclose(scores["toxicity"], 1 - shares[:, 0], atol=1e-5)
    pd.testing.assert_frame_equal(scorer.score([unicodedata.normalize("NFD", t) for t in TEXTS]), scores)
    padded = f"{TEXTS[0]}. " * 40 + f"{TEXTS[2]}. " + f"{TEXTS[0]}. " * 40
    assert scorer.score(padded)["toxicity"][0] > 2 * scores["toxicity"][0]
    assert list(scorer.score([])) == list(scores)


def test_a_file_is_scored(run, tmp_path):
    pd.DataFrame({"text": TEXTS, "offensiveness": "?"}).to_csv(tmp_path / "in.csv", index=False)
    score_file(run.model, str(tmp_path / "in.csv"), None, tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["offensiveness_predicted"].tolist() == CLASSES


def test_rest_grpc_perspective_and_the_page_answer_alike(run, serve, grpc_predict):
    with serve(run.model) as server:
        predictions = server.predict(*TEXTS).json()["predictions"]
        assert [row["offensiveness"] for row in predictions] == CLASSES
        assert [row["flagged"] for row in predictions] == [False, True, True]
        assert grpc_predict(server, TEXTS)[0]["offensiveness"].tolist() == [c.encode() for c in CLASSES]
        for form in ("NFC", "NFD"):
            answer = server.analyze(unicodedata.normalize(form, TEXTS[2]), languages=["ko"]).json()
            toxicity = answer["attributeScores"]["TOXICITY"]["summaryScore"]["value"]
            assert toxicity == pytest.approx(predictions[2]["toxicity"], abs=0.01)
        assert server.analyze("a", requestedAttributes={"OFFENSIVENESS": {}}).status_code == 400
        page = server.http.post("/explain", content=json.dumps({"text": TEXTS[1]})).json()
        assert [(task["name"], task["class"]) for task in page["tasks"]] == [
            ("offensiveness", "LIKELY"),
            ("sentiment", "NEG"),
        ]


def test_a_one_step_student_without_toxic_classes_is_refused_and_still_answers(
    run, serve, tiny_bert, tmp_path
):
    recipe = Recipe(
        language="ko",
        data={"validation_share": 0.2, "test_share": 0.2},
        tasks={"offensiveness": {"columns": ["offensiveness"], "classes": CLASSES}},
        encoder=tiny_bert.name,
        train={"max_steps": 1},
        thresholds={"decision": "argmax"},
        distil={"teachers": [{"model": str(run.model)}]},
    )
    student, outcome = run_recipe(recipe, run.folder.parents[2] / "comments.csv", tmp_path)
    assert outcome.exit_status == 3
    assert "floor.macro_f1" in {check.name for check in student.verdict.failed}
    assert (student.metrics["auc"], student.metrics["data"]["positives"]) == (None, None)
    with serve(student.model) as server:
        (answer,) = server.predict(TEXTS[0]).json()["predictions"]
        assert set(answer) == {*recipe.main_task.served("offensiveness"), "too_long"}
        assert server.analyze(TEXTS[0]).status_code == 400
        page = server.http.post("/explain", content=json.dumps({"text": TEXTS[0]})).json()
        assert (page["class"], page["threshold"]) == (answer["offensiveness"], None)
