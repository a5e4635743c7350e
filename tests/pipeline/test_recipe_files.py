from pathlib import Path

import pytest

from evenhand.pipeline.recipe_files import BUILT_IN, load_recipe
from evenhand.spec.errors import InputError

PROJECT = Path(__file__).parents[2]
SMALL = "tasks: {toxicity: {columns: [target]}}\n"
BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


def load(tmp_path, text, *settings):
    (tmp_path / "r.yaml").write_text(text)
    return load_recipe(str(tmp_path / "r.yaml"), settings)


@pytest.mark.parametrize(
    "path", [*BUILT_IN.glob("*.yaml"), *PROJECT.glob("benchmarks/recipes/*.yaml")], ids=lambda p: p.stem
)
def test_every_recipe_that_we_ship_is_valid(path):
    assert load_recipe(str(path)).name == path.stem


@pytest.mark.parametrize("name", ["civil-comments", "faal-2021"])
def test_the_kaggle_recipes_cover_the_24_identities_of_table_1(name):
    recipe = load_recipe(name)
    groups = [task.columns for task in recipe.tasks.values() if task.identity]
    assert list(map(len, groups)) == [4, 7, 5, 4, 4]
    assert sorted(column for group in groups for column in group) == sorted(recipe.data.identities)
    assert len(recipe.gate.required) == 9


def test_set_changes_one_key_and_keeps_its_siblings(tmp_path):
    settings = ["train.learning_rate=1e-4", "gate.floors.f1=0.5", "gate.floors.identities.gay.bpsn_auc=0.9"]
    recipe = load(tmp_path, SMALL + "train: {epochs: 3}\ndata: {identities: [gay]}", *settings)
    assert (recipe.train.learning_rate, recipe.train.epochs) == (1e-4, 3)
    assert {"auc", "f1", "identities.gay.bpsn_auc"} <= set(recipe.gate.floors)
    assert load(tmp_path, SMALL, "gate.floors={}").gate.floors == {}


def test_an_alias_repeats_a_value(tmp_path):
    recipe = load(tmp_path, SMALL + "data: {identities: &all [gay]}\ngate: {required: *all}")
    assert recipe.gate.required == ["gay"]


def test_a_name_that_looks_like_a_boolean_or_a_number_stays_text(tmp_path):
    recipe = load(tmp_path, "tasks: {toxicity: {columns: [no], values: {Yes: 1, 01: 0, maybe: null}}}")
    assert recipe.tasks["toxicity"].columns == ["no"]
    assert recipe.tasks["toxicity"].values == {"Yes": 1, "01": 0, "maybe": None}


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        (SMALL + "train: {epoch: 3}", [], '"train.epoch" is not a recipe key. Did you mean "epochs"'),
        (SMALL, ["train.lerning_rate=1"], 'Did you mean "learning_rate"'),
        (SMALL, ["train.epochs=many"], 'train.epochs is "many"'),
        (SMALL, ["seed"], "expected KEY=VALUE"),
        (SMALL, ["seed.x=1"], "no keys inside"),
        (SMALL + "seed: 1\nseed: 2", [], 'line 3: "seed" is given twice'),
        (SMALL + "gate: {required: [gay]}", [], "gay.*data.identities"),
        ("", [], "expected keys"),
        ("seed: 1", [], '"tasks" is missing'),
        ("tasks: {a: {columns: [x], identity: true}}", [], "add the main one"),
        pytest.param("a: " + "[" * 5000, [], "nests deeper", id="deep"),
        pytest.param("a: " + "[" * 20 + "]" * 20, [], "nests deeper", id="one too deep"),
        pytest.param("tasks: &a [*a]", [], "nests deeper", id="holds itself"),
        pytest.param(BOMB, [], "aliases written out", id="aliases"),
        pytest.param("#" * 300_000, [], "limit of 256 KB", id="large"),
    ],
)
def test_a_bad_recipe_names_the_place_and_the_way_out(tmp_path, text, settings, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text, *settings)


def test_the_built_in_korean_recipe_is_the_one_that_was_measured():
    measured = load_recipe(str(PROJECT / "benchmarks/recipes/kodoli-best.yaml"))
    assert load_recipe("kodoli", ["name=kodoli-best"]) == measured
