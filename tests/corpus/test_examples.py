import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from evenhand.corpus import limits, source
from evenhand.corpus.examples import open_examples
from evenhand.corpus.splits import text_hashes
from evenhand.corpus.unlabelled import unlabelled_texts
from evenhand.spec.errors import InputError
from evenhand.spec.recipe import Recipe

BOTH = "text,target,split\nkind,0,train\nrude,1,train\n"
LOG = "id,at,text,target,split,muslim\nk,,kind,0,train,\nr,,rude,1,train,\n"


def recipe(values=None, tasks=None, gate=None, **data):
    main = {"toxicity": {"columns": ["target"], "values": values or {}}}
    return Recipe(data={"split": "split", **data}, tasks=main | (tasks or {}), gate=gate or {})


def read(source, recipe):
    examples = open_examples(source, recipe)
    return pa.Table.from_batches(examples.batches(), examples.schema).to_pydict(), examples


def counts(examples):
    return [note.split(": ", 1)[1] for note in examples.summary.notes]


@pytest.fixture
def file(tmp_path):
    def write(content, name="comments.csv"):
        (tmp_path / name).write_text(content)
        return tmp_path / name

    return write


def test_every_column_and_count(file):
    path = file(
        "ID;Text;Target;Split;black;white;w;vendor\n"
        "a;kind;0,25;Train;1;0;2;0,5\nb;rude;yes;train;;;;\nc;half;0,5;DEV;0;1;1;1\n"
        "d;unrated;;test;0;0;1;0\ne; ;1;;;;;\nf;nothing;;train;;;;\n"
    )
    race = {"race": {"columns": ["black", "white"], "identity": True}}
    gate = {"incumbent": {"column": "vendor"}}
    rows, examples = read(path, recipe(id="id", weight="w", identities=["black"], tasks=race, gate=gate))
    assert rows == {
        "id": ["a", "b", "c", "d"],
        "text": ["kind", "rude", "half", "unrated"],
        "split": ["train", "train", "validation", "test"],
        "weight": [2, 1, 1, 1],
        "label.toxicity": [0.25, 1, 0.5, None],
        "label.black": [1, None, 0, 0],
        "label.white": [0, None, 1, 0],
        "identity.black": [1, None, 0, 0],
        "incumbent": [0.5, None, 1, 0],
    }
    assert examples.summary.model_dump(exclude={"digest", "notes"}) == {
        "rows": 6,
        "positives": 3,
        "splits": {"train": 2, "validation": 1, "test": 1},
        "classes": {"toxicity": (1, 1), "black": (0, 1), "white": (1, 0)},
    }
    assert counts(examples) == ["rows dropped for having no text: 1", "rows dropped for having no label: 1"]


def test_identities_from_terms(file):
    tasks = {"faith": {"columns": ["muslim", "jewish"], "identity": True}}
    path = file(BOTH + "I am Muslim,0,test\nunlabelled Muslim,,test\n")
    rows, _ = read(path, recipe(identities=["muslim"], identities_from="terms", tasks=tasks))
    assert rows["identity.muslim"] == rows["label.muslim"] == [0, 0, 1]
    assert rows["label.jewish"] == [0, 0, 0]
    with pytest.raises(InputError, match=r'no group "martian"\. Choose from muslim'):
        open_examples(path, recipe(identities=["martian"], identities_from="terms"))


def test_the_digest_follows_the_content_and_not_the_format(file, tmp_path, monkeypatch):
    def digest(path):
        return read(path, recipe())[1].summary.digest

    path = file(BOTH + "more,0.3,test\n" * 20)
    pd.read_csv(path).to_parquet(tmp_path / "same.parquet")
    monkeypatch.setattr(source, "BLOCK_CHARACTERS", 50)
    assert digest(path) == digest(tmp_path / "same.parquet")
    changed = [BOTH + row for row in ("a,1,test\n", "a,0,test\n", "a,1,val\n", "b,1,test\n")]
    assert len({digest(file(content)) for content in changed}) == 4


def test_a_hashed_split_ignores_the_other_rows(file):
    lines = [f"comment {number},{number % 2}\n" for number in range(200)]
    some, _ = read(file("text,target\n" + "".join(lines[:100])), recipe(split=None))
    more, _ = read(file("text,target\n" + "".join(reversed(lines))), recipe(split=None))
    assert more["split"][:99:-1] == some["split"] and more["id"][:99:-1] == some["id"]
    assert set(some["split"]) == {"train", "validation", "test"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("text,target,split\n", "a header and no rows"),
        ("text,targt,split\na,1,train\n", 'no column "target".*Did you mean "targt"'),
        ("text,target\na,1\n", 'no column "split"'),
        (
            BOTH + "\na,2,train\n",
            'row 5: "target" is "2"; expected a number from 0 to 1.*tasks.toxicity.values',
        ),
        (BOTH + "a,1,holdout\n", 'row 4: "split" is "holdout"; expected train, validation or test'),
        ("text,target,split\na,0,train\nb,1,test\n", "0 positive and 1 negative rows in the training split"),
        ("text,target,split\na,,train\n", "none of its 1 rows has both a text and a label"),
        (BOTH + "a" * (limits.COMMENT_BYTES + 1) + ",1,train\n", "row 4: the comment has 65,537 bytes"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_is_explained(file, content, message):
    with pytest.raises(InputError, match=f"comments.csv.*{message}"):
        read(file(content), recipe())


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("2025-02-01T09:00:00Z", "2025-02-01T10:00:00+02:00"),
        ("01/02/2025 08:00", "31/01/2025 09:00"),
        ("02/01/2025", "01/31/2025"),
        ("Feb 1 2025", "31 January 2025"),
        ("1738400000", "999999999000"),
        ("45689.5", "2025-02-01 11:00"),
        ("2025-02-01", ""),
    ],
)
def test_the_latest_decision_wins_however_times_are_spelt(file, later, earlier):
    path = file(
        f"{LOG}7,{later},appealed,0,test,\n7,{earlier},appealed,1,test,1\n7,2030-01-01,appealed,,test,\n"
    )
    rows, examples = read(path, recipe(id="id", time="at", identities=["muslim"]))
    assert (rows["id"], rows["label.toxicity"]) == (["k", "r", "7"], [0, 1, 0])
    assert rows["identity.muslim"] == [None, None, 1]
    assert counts(examples) == ["rows replaced by a later decision: 1", "rows dropped for having no label: 1"]


@pytest.mark.parametrize(("time", "cause"), [("02/01/2025", "the day or the month"), ("soon", "a date")])
def test_a_time_that_cannot_order_decisions_is_refused(file, time, cause):
    path = file(f"{LOG}7,{time},a,0,test,\n7,01/02/2025,a,1,test,\n")
    with pytest.raises(InputError, match=f"row 4: the time is.*{cause}"):
        read(path, recipe(id="id", time="at"))


def test_other_conflicts_are_kept_and_reported(file):
    rows, examples = read(file(BOTH + "Kind!,1,train\nrude,1,test\n"), recipe())
    assert len(rows["text"]) == 4
    assert counts(examples) == [
        "comments that appear with conflicting labels, all kept: 1",
        "training rows whose text the split column also puts in validation or test: 1",
    ]


def feedback(*rows):
    return "".join(
        json.dumps({"id": id_, "time": f"2025-01-0{day}T00:00:00Z", "text": text, "toxicity": score}) + "\n"
        for day, (id_, text, score) in enumerate(rows, 1)
    )


def test_feedback_beside_an_export_corrects_it_and_keeps_its_splits(file, tmp_path):
    file(
        "key,tweet,target,split,muslim\n1,kind,2,train,0\n2,rude,0,train,0\n3,held,0,test,1\n4,also,2,val,0\n"
    )
    file(feedback(("3", "held", 1), ("3", "held", 0), ("x", "ALSO", 0.75)), "feedback.jsonl")
    codes = recipe({"0": 1, "2": 0}, text="tweet", id="key", identities=["muslim"])
    rows, _ = read(tmp_path, codes)
    assert list(
        zip(rows["id"], rows["split"], rows["label.toxicity"], rows["identity.muslim"], strict=True)
    ) == [
        ("1", "train", 0, 0),
        ("2", "train", 1, 0),
        ("4", "validation", 0, 0),
        ("3", "test", 0, 1),
        ("x", "validation", 0.75, None),
    ]


def test_feedback_alone(file):
    path = file(feedback(*((str(n), f"comment {n}", n % 2) for n in range(9))), "feedback.jsonl")
    rows, examples = read(path, recipe(text="comment_text", identities=["muslim"]))
    assert rows["label.toxicity"] == [n % 2 for n in range(9)]
    assert counts(examples) == ["columns that it lacks, read as empty: split, muslim"]


def test_unlabelled_rows_that_match_held_out_text_are_dropped(file):
    path = file("n,body\n1,Tested!\n2,kind\n3,checked\n4,new\n5,\n", "more.csv")
    unlabelled = unlabelled_texts(path, "body", np.sort(text_hashes(["tested", "checked"])))
    assert [text for texts in unlabelled for text in texts.to_pylist()] == ["kind", "new"]
    assert [note[-13:] for note in unlabelled.notes] == ["ng no text: 1", " test text: 2"]


def test_the_real_sample_s_counts(real_data):
    frame = pd.read_csv(real_data / "civil_comments_sample.csv")
    _, examples = read(real_data / "civil_comments_sample.csv", recipe(text="comment_text"))
    assert (examples.summary.rows, examples.summary.positives) == (len(frame), (frame["target"] >= 0.5).sum())
    assert examples.summary.splits == frame["split"].value_counts().to_dict()
