import csv

import pytest
import yaml

from evenhand.corpus.classes import toxic_labels
from evenhand.corpus.examples import open_examples
from evenhand.pipeline import starter_encoder
from evenhand.pipeline.commands.init import init
from evenhand.pipeline.starter_encoder import BASE, KOREAN, MULTILINGUAL, SMALL, TINY, language_of, plan
from evenhand.spec.errors import InputError
from evenhand.spec.recipe import Recipe


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(starter_encoder, "has_gpu", lambda: False)


@pytest.fixture
def started(tmp_path):
    def start(labels=("1", "0"), header=("Body", "label"), more=lambda row: [], source=None, **flags):
        if source is None:
            source = tmp_path / "comments.csv"
            rows = [[f"this is the comment {n}", labels[n % len(labels)], *more(n)] for n in range(60)]
            with source.open("w", newline="") as file:
                csv.writer(file).writerows([header, *rows])
        init(str(source), **flags)
        recipe = Recipe(**yaml.safe_load((tmp_path / "recipe.yaml").read_text()))
        examples = open_examples(source, recipe)
        return recipe, [x for batch in examples.batches() for x in toxic_labels(batch, recipe).tolist()]

    return start


@pytest.mark.parametrize(
    ("labels", "flags", "expected"),
    [
        (["1", "0"], {}, [1, 0]),
        (["0,75", "0"], {}, [0.75, 0]),
        (["TRUE", "false"], {}, [1, 0]),
        (["no", "Yes"], {}, [0, 1]),
        (["Not Toxic", "Toxic", " toxic"], {}, [0, 1, 1]),
        (["OFF", "NOT"], {}, [1, 0]),
        (["approved", "pending", "removed"], {}, [0, 1]),
        (["1", "later", "0"], {"ignore": ["Later"]}, [1, 0]),
        (["0", "1", "2"], {"positive": ["0", "1.0"]}, [1, 1, 0]),
        (["yes", "no"], {"positive": ["no"]}, [0, 1]),
        (["a: #b", 'c"{'], {"positive": ["a: #b"]}, [1, 0]),
    ],
)
def test_labels_are_understood(started, labels, flags, expected):
    assert started(labels, **flags)[1][: len(expected)] == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"labels": ["0", "1"] * 29 + ["0", "2"]}, r'"2" \(only in row 61\)\. Pass --positive.*--ignore any'),
        ({"toxic": ["1"]}, "pass only --positive"),
        ({"labels": list("abc"), "toxic": ["d"]}, 'is never "d". Give --toxic'),
        ({"labels": list("abc"), "toxic": list("abc")}, "and not all"),
        ({"labels": ["red", "green"]}, "Pass --positive"),
        ({"labels": ["0.5", "0", "7"]}, "--ignore"),
        ({"positive": ["toxic"]}, 'is never "toxic"'),
        ({"labels": ["0"]}, "one class"),
        ({"header": ["text", "approved"]}, "true of harmless comments. Pass --positive"),
        ({"header": ["text", "label", "target"], "more": lambda n: [n % 2]}, "Pass --label"),
        ({"header": ["a", "label", "b"], "more": lambda n: [f"just as long as {n}"]}, "Pass --text"),
        ({"label": "lable"}, 'Did you mean "label"'),
    ],
)
def test_where_it_cannot_tell_it_names_the_flag(started, tmp_path, call, message):
    with pytest.raises(InputError, match=message):
        started(**call)
    assert not (tmp_path / "recipe.yaml").exists()


@pytest.mark.parametrize(
    ("labels", "flags", "classes", "toxic"),
    [
        (["OFFEN", "NOT", "LIKELY", "not ", "pending"], {}, ["NOT", "LIKELY", "OFFEN"], ["LIKELY", "OFFEN"]),
        (["OK.", "Rude.", "Hate."], {}, ["OK.", "Hate.", "Rude."], ["Hate.", "Rude."]),
        (["10", "2", "0"], {}, ["0", "2", "10"], []),
        (["0", "1", "2"], {"toxic": ["1.0", "0"]}, ["0", "1", "2"], ["0", "1"]),
        (["spam", "ok", "hate"], {}, ["ok", "hate", "spam"], []),
        (["yes", "No", "1", "0"], {}, [], []),
    ],
)
def test_three_values_make_a_multi_class_task(started, capsys, labels, flags, classes, toxic):
    recipe, _ = started(labels, **flags)
    assert (recipe.main_task.classes, recipe.main_task.toxic) == (classes, toxic)
    assert ("Pass --toxic" in capsys.readouterr().out) == bool(classes and not toxic)


def test_identities_come_from_terms_without_columns(started, capsys):
    recipe, _ = started()
    assert (recipe.data.text, recipe.data.identities_from, recipe.encoder) == ("Body", "terms", SMALL.name)
    assert "muslim" in recipe.data.identities and recipe.train.balance_identities
    printed = capsys.readouterr().out
    assert all(part in printed for part in ("60, of which 30 are toxic", "approximate", "expected time"))


def test_a_log_s_columns_are_found(started):
    recipe, labels = started(
        header=["text", "Decision", "Comment ID", "Decided At", "Muslim", "split"],
        more=lambda n: [n, "2025-01-01", "", ["train", "train", "dev", "test"][n % 4]],
    )
    assert recipe.data.model_dump(exclude_defaults=True) == {
        "id": "Comment ID",
        "time": "Decided At",
        "split": "split",
        "identities": ["Muslim"],
    }
    assert len(labels) == 60


def test_an_id_that_different_comments_share_does_not_merge_them(started):
    recipe, labels = started(header=["text", "label", "id", "time"], more=lambda n: [n % 5, "2025-01-01"])
    assert recipe.data.id is None and len(labels) == 60


def test_a_split_column_without_validation_rows_is_passed_over(started, capsys):
    recipe, _ = started(header=["text", "label", "split"], more=lambda n: ["train" if n % 3 else "test"])
    assert recipe.data.split is None and "names no validation rows" in capsys.readouterr().out


def test_an_edited_recipe_is_replaced_only_by_force(started, tmp_path):
    started()
    started()
    (tmp_path / "recipe.yaml").write_text("edited")
    with pytest.raises(InputError, match="--force"):
        started()
    assert (tmp_path / "recipe.yaml").read_text() == "edited"
    assert started(force=True)[0].name == "comments"
    with pytest.raises(InputError, match="it is the input"):
        started(force=True, output=tmp_path / "comments.csv")


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        (["you are wrong", "a café", "Привет", "fine", "ok", "sure", "no"], "en"),
        (["정말 lol 좋아요"], "ko"),
        (["eres un idiota y lo sabes"], "es"),
        (["ты не прав"], "und"),
    ],
)
def test_language(texts, language):
    assert language_of(texts) == language


def test_the_encoder_suits_the_language_and_the_machine():
    def chosen(language, rows, gpu=False):
        return plan(language, rows, ["a" * 374], gpu=gpu, cores=2)

    assert chosen("en", 24_000).seconds == pytest.approx(24_000 / SMALL.rate)
    found = [chosen("en", 24_000), chosen("en", 1_500_000), chosen("en", 24_000, gpu=True), chosen("ja", 100)]
    assert [choice.encoder for choice in found] == [SMALL, TINY, BASE, MULTILINGUAL]
    assert [chosen("ko", 30_000, gpu).encoder for gpu in (False, True)] == [KOREAN, MULTILINGUAL]


@pytest.mark.parametrize(
    ("name", "flags", "text", "language", "positives"),
    [
        ("davidson.csv", {"label": "class", "positive": ["0", "1"]}, "tweet", "en", 20_620),
        ("kodoli.csv", {"label": "offensiveness", "positive": ["OFFEN"]}, "sentences", "ko", 7_676),
        ("kodoli.csv", {"label": "offensiveness"}, "sentences", "ko", 7_676 + 5_608),
        ("davidson.csv", {"label": "class"}, "tweet", "en", 0),
        ("kaggle_layout_head.csv", {}, "comment_text", "en", 8),
    ],
)
def test_real_files(started, real_data, name, flags, text, language, positives):
    recipe, labels = started(source=real_data / name, **flags)
    assert (recipe.data.text, recipe.language, sum(x >= 0.5 for x in labels)) == (text, language, positives)
