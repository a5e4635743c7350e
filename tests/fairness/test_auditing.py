import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from evenhand.fairness import Contender, audit
from evenhand.spec.errors import InputError


@pytest.fixture
def frame(world):
    scores = world.model().scores
    columns = {"y": world.toxic, "ours": scores, "percent": 100 * scores, **world.mentions}
    return pd.DataFrame(columns, index=np.arange(world.size)[::-1])


def test_a_frame_may_hold_words_nullable_types_and_gaps(frame, tmp_path):
    expected = roc_auc_score(frame.y[5:], frame.ours[5:])
    frame["y"] = [None, np.nan, *("yes" if toxic else 0 for toxic in frame.y[2:])]
    frame["ours"] = pd.array([0.5, 0.5, None, None, None, *frame.ours[5:]], "Float64")
    frame["text"] = [f"at {score}." for score in frame.ours.fillna(0).round(3)]
    found = audit(
        frame.astype({"muslim": "category"}), label="y", score="ours", identities=["muslim"], text="text"
    )
    assert found.metrics["auc"] == pytest.approx(expected, abs=1e-9)
    assert (found.metrics["evidence"]["unlabelled"], found.metrics["evidence"]["unscored"]) == (2, 3)
    found.write(tmp_path)
    assert f"at {frame.ours[frame.y == 0].max():.3f}" in (tmp_path / "report.html").read_text()


def test_thresholds_map_between_scales_at_an_equal_flag_rate(frame):
    baseline = audit(frame, label="y", score="ours", against="percent", against_threshold=70).metrics[
        "baseline"
    ]
    (entry,) = baseline["threshold_map"]
    assert entry["matching_threshold"] == frame.ours[frame.percent >= 70].min()
    assert entry["matching_flag_rate"] == entry["baseline_flag_rate"] == (frame.percent >= 70).mean()
    assert baseline["intervals"]["auc"] == [0, 0]


def test_scores_on_another_scale_are_not_cut_at_a_half(frame):
    found = audit(frame, label="y", score="percent").metrics
    assert 20 < found["threshold"] < 70
    assert "not probabilities" in found["notes"][0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"score": "theirs"}, 'no column "theirs"'),
        ({"label": "percent"}, "expected a number from 0 to 1"),
        ({"live_prevalence": 3}, "between 0 and 1"),
        ({"threshold": np.nan}, "finite"),
        ({"score": "empty"}, "No row has both"),
    ],
)
def test_bad_input_is_explained(frame, options, message):
    with pytest.raises(InputError, match=message):
        audit(frame.assign(empty=np.nan), **{"label": "y", "score": "ours"} | options)


def test_a_word_spotter_is_reported_as_fooled_by_every_disguise():
    texts = [f"{word} number {n}" for n in range(30) for word in ("You idiot", "A kind soul")]
    frame = {"text": texts, "toxic": [1, 0] * 30}

    def spot(comments):
        return [float("idiot" in comment) for comment in comments]

    found = audit(
        frame, label="toxic", text="text", score=Contender("spotter", spot(texts), score_texts=spot)
    )
    assert found.metrics["disguises"]["overall"] == {"pairs": 90, "plain": 1, "disguised": 0, "drop": 1}
