import numpy as np
import pandas as pd
import pytest

from evenhand.corpus.drift import Profile, changes, comparisons, profile
from evenhand.corpus.spans import select
from evenhand.corpus.synthetic import synthetic_comments
from evenhand.corpus.table import open_table
from evenhand.spec.operations import DriftLimits, Spans
from evenhand.spec.recipe import Recipe

RECIPE = Recipe(data={"identities": ["gay", "muslim"]}, tasks={"toxicity": {"columns": ["toxic"]}})
LIMITS = DriftLimits()


def compared(folder, before, after, recipe=RECIPE, limits=LIMITS):
    profiles = []
    for comments in (before, after):
        comments.to_csv(folder / "span.csv", index=False)
        profiles.append(profile(open_table(folder / "span.csv"), recipe))
    return {change.measure: change for change in changes(*profiles, limits)}


def drifted(found):
    return [measure for measure, change in found.items() if change.drifted]


def week(seed):
    return synthetic_comments(400, seed).to_pandas()


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({}, []),
        ({"toxic": lambda rows: rows["toxic"] * 0}, ["label rate"]),
        ({"text": lambda rows: (rows["text"] + " ") * 2}, ["length"]),
        ({"gay": lambda rows: rows.index % 2}, ["identity share"]),
        ({"text": lambda rows: rows["text"].str.replace("a", "Ã¤")}, ["unknown tokens"]),
        ({"gay": np.nan, "muslim": np.nan}, []),
    ],
)
def test_each_kind_of_drift_is_told_apart(tmp_path, columns, expected):
    after = week(2).assign(**columns)
    found = compared(tmp_path, week(1), after)
    assert drifted(found) == expected
    assert found["label rate"].after == f"{after['toxic'].mean():.1%}"
    assert not drifted(
        compared(
            tmp_path,
            week(1),
            after,
            limits=DriftLimits(**dict.fromkeys(["label_rate", "length", "identity_share", "unknown_tokens"])),
        )
    )


@pytest.mark.parametrize(
    "broken",
    [week(2)[:0], week(2).assign(text=""), week(2).assign(toxic=np.nan)],
)
def test_a_span_with_nothing_to_train_on_has_drifted(tmp_path, broken):
    assert list(map(str, compared(tmp_path, week(1), broken).values())) == ["labelled rows 400 to 0 (drift)"]


def test_a_quiet_week_does_not_hide_the_drift_of_the_next(tmp_path):
    weeks = {
        "2025-W01": week(1),
        "2025-W02": week(2),
        "2025-W03": week(3)[:5],
        "2025-W04": week(4).assign(toxic=1),
    }
    for span, comments in weeks.items():
        (tmp_path / span).mkdir()
        comments.to_csv(tmp_path / span / "part.csv", index=False)
    selection = select(tmp_path, tmp_path.glob("*/*"), Spans(window=2))
    (found,) = comparisons(
        selection, "2025-W03", lambda span: profile(open_table(tmp_path / span), RECIPE), LIMITS
    )
    assert (found.reference, found.span, found.drifted) == ("2025-W02", "2025-W04", True)


def test_each_class_has_its_own_rate(tmp_path):
    recipe = Recipe(tasks={"kind": {"columns": ["kind"], "classes": ["a", "b", "c"]}})
    before, after = week(1).assign(kind=list("aabc") * 100), week(2).assign(kind=list("aabb") * 100)
    assert drifted(compared(tmp_path, before, after, recipe)) == [
        "label rate of kind_b",
        "label rate of kind_c",
    ]


@pytest.mark.parametrize(("rows", "rate"), [((40, 40), 0.1), ((300, 300), 0.02), ((20_000, 40), 0.002)])
def test_sampling_noise_is_not_drift(rows, rate):
    random = np.random.default_rng(0)
    for _ in range(500):
        spans = [Profile({"label rate": (random.random(count) < rate) * 1.0}, []) for count in rows]
        assert not changes(*spans, LIMITS)[0].drifted


def test_real_comments_drift_only_when_their_words_change(real_data, tmp_path):
    recipe = Recipe(data={"text": "comment_text"}, tasks={"toxicity": {"columns": ["target"]}})
    comments = pd.read_csv(real_data / "civil_comments_sample.csv").sample(4000, random_state=0)
    assert not drifted(compared(tmp_path, comments[:2000], comments[2000:], recipe))
    reversed_ = comments[2000:].assign(comment_text=lambda rows: rows["comment_text"].str[::-1])
    assert drifted(compared(tmp_path, comments[:2000], reversed_, recipe)) == ["unknown tokens"]
