import json
from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError

from evenhand.fairness import Contender, Context, Rows, Verdict, assess
from evenhand.spec.errors import InputError
from evenhand.spec.policy import Policy
from evenhand.spec.thresholds import Thresholds


def failed(rows, candidate, policy=None, **baselines):
    verdict = assess(rows, candidate, policy=policy or Policy(), **baselines).verdict
    assert verdict.blessed == (not verdict.failed)
    return {check.name for check in verdict.failed}


def test_an_equally_good_retrain_passes_and_the_result_repeats(world):
    first, again = (
        assess(world.rows, world.model(), policy=Policy(), serving=world.model("old", seed=2))
        for _ in range(2)
    )
    assert first.verdict.blessed
    assert (first.metrics, first.verdict) == (again.metrics, again.verdict)


def test_a_model_better_overall_but_worse_for_one_identity_is_refused_by_name(world):
    found = assess(
        world.rows,
        world.model(skill=1.9, punish=0.9),
        policy=Policy(),
        serving=world.model("release 3", seed=2),
    )
    assert found.metrics["baseline"]["differences"]["auc"] > 0
    assert "regression.identities.muslim.bpsn_auc" in {check.name for check in found.verdict.failed}
    figure = f"BPSN AUC for muslim is {found.metrics['identities']['muslim']['bpsn_auc']:.3f}"
    assert any(figure in reason and "release 3" in reason for reason in found.verdict.reasons)
    assert not any("black" in reason for reason in found.verdict.reasons)


def test_a_random_model_fails_the_floors_and_without_them_the_comparison(world):
    random, lax = world.model(skill=0), Policy(floors={})
    assert "floor.auc" in failed(world.rows, random)
    assert "floor.auc" in failed(Rows(world.toxic), random)
    assert not failed(world.rows, random, lax)
    assert "regression.auc" in failed(world.rows, random, lax, serving=world.model("old"))


def test_small_losses_that_each_pass_are_caught_against_the_best(world):
    models = [world.model(f"release {step}", skill=1.6 - 0.05 * step) for step in range(5)]
    assert not failed(world.rows, models[1], serving=models[0], best=models[0])
    assert not failed(world.rows, models[4], serving=models[3])
    assert "creep.auc" in failed(world.rows, models[4], serving=models[3], best=models[0])


def test_a_shift_that_no_auc_sees_fails_at_a_hard_coded_cutoff(world):
    old, policy = world.model("old"), Policy(cutoffs=[0.5])
    assert not failed(world.rows, world.model(shift=0.7), serving=old)
    assert not failed(world.rows, world.model(seed=2), policy, serving=old)
    assert failed(world.rows, world.model(shift=-0.7), policy, serving=old) == {"cutoff.0.5.flag_rate"}
    assert "cutoff.0.5.identities.black.false_positive_rate" in failed(
        world.rows, world.model(shift=0.7), policy, serving=old
    )


def test_the_incumbent_counts_only_while_nothing_serves(world):
    vendor = Contender("vendor", 100 * world.model(skill=2.5).scores)
    assert "regression.auc" in failed(world.rows, world.model(), incumbent=vendor)
    assert not failed(world.rows, world.model(), incumbent=vendor, serving=world.model("old", seed=2))


def test_an_incumbent_is_compared_on_the_rows_it_scored_and_never_on_too_few(world):
    model, rows = world.model(), np.arange(world.size)
    half = assess(
        world.rows, model, policy=Policy(), incumbent=Contender("v", np.where(rows % 2, model.scores, np.nan))
    )
    assert half.verdict.blessed
    assert (half.metrics["baseline"]["rows"], half.metrics["baseline"]["differences"]["auc"]) == (1500, 0)
    assert "regression.auc" in failed(
        world.rows, model, incumbent=Contender("v", np.where(rows < 9, 1, np.nan))
    )


def test_an_empty_policy_a_missing_metric_and_a_nan_refuse(world):
    model = world.model()
    assert failed(world.rows, model, Policy(floors={}, margins={})) == {"policy"}
    assert failed(Rows(world.toxic), model, Policy(floors={"final_score": 0.1})) == {"floor.final_score"}
    assert failed(world.rows, model, Policy(floors={"identities.sikh.bpsn_auc": 0.1}))
    assert failed(world.rows, model, Policy(ceilings={"probe_flip_rate": 1})) == {"ceiling.probe_flip_rate"}
    assert failed(world.rows, replace(model, scores=np.r_[np.nan, model.scores[1:]])) == {"scores"}


def test_a_limit_for_one_identity_overrides_the_one_for_each(world):
    policy = Policy(floors={"identities.black.bpsn_auc": 0.5, "identity_bpsn_auc": 0.99})
    assert failed(world.rows, world.model(), policy) == {"floor.identities.muslim.bpsn_auc"}


def test_error_rates_may_fall_but_not_rise_and_gaps_count_by_size(world):
    policy, old = Policy(margins={"false_positive_rate": 0.01}), world.model("old")
    assert not failed(world.rows, world.model(thresholds=Thresholds(flag=0.8)), policy, serving=old)
    assert failed(world.rows, world.model(thresholds=Thresholds(flag=0.2)), policy, serving=old)
    gaps = Policy(ceilings={"identity_negative_aeg": 0.15})
    assert failed(world.rows, world.model(punish=-1), gaps) == {"ceiling.identities.muslim.negative_aeg"}


@pytest.mark.parametrize("section", [{"floors": {"acu": 0.5}}, {"floors": {"false_positive_rate": 0.5}}])
def test_a_key_that_means_nothing_is_an_error(section):
    with pytest.raises(ValidationError, match="is not a metric"):
        Policy(**section)


@pytest.mark.parametrize("labels", [[], [0, 1] * 5, [0] * 200, [1] * 200, [np.nan] * 30])
def test_too_little_evidence_refuses_and_still_reports(labels, tmp_path):
    scores = np.nan_to_num(labels)
    rows = Rows(labels, {"x": np.ones(len(labels))}, texts=["a"] * len(labels))
    policy = Policy(floors={}, cutoffs=[0.5])
    assess(rows, Contender("new", scores), policy=policy, serving=Contender("old", scores)).write(tmp_path)
    verdict = json.loads((tmp_path / "verdict.json").read_text())
    assert verdict["blessed"] is False
    assert "Too little evidence" in verdict["reasons"][0]
    assert "Refused" in (tmp_path / "report.html").read_text()


def test_a_thin_identity_refuses_only_if_required(world):
    rows = Rows(world.toxic, world.mentions | {"rare": np.arange(world.size) < 12})
    verdict = assess(rows, world.model(), policy=Policy()).verdict
    assert verdict.blessed
    assert verdict.reasons[0].startswith("rare was not assessed")
    required = Policy(required=["rare", "black", "absent"])
    assert failed(rows, world.model(), required) == {"evidence.identities.rare", "evidence.identities.absent"}


def test_data_without_identities_passes_and_says_so(world):
    verdict = assess(Rows(world.toxic), world.model(), policy=Policy(), serving=world.model("old")).verdict
    assert verdict.blessed
    assert "fairness not assessed" in verdict.reasons[0]


def test_losing_an_output_refuses(world):
    old = world.model("old", outputs=["toxicity", "insult"])
    assert failed(world.rows, world.model(outputs=["toxicity"]), serving=old) == {"outputs"}
    assert not failed(world.rows, world.model(outputs=["toxicity", "threat", "insult"]), serving=old)


def test_examples_must_be_right_and_are_cited_by_row(world, tmp_path):
    path = tmp_path / "musts.csv"
    path.write_text("Text;Flag\nyou idiot;yes\nI am gay;no\nhello;no\n")
    model = world.model(score_texts=lambda texts: [float("idiot" in t or "gay" in t) for t in texts])
    (check,) = assess(world.rows, model, policy=Policy(examples=str(path))).verdict.failed
    assert check.name == "examples.must_not_flag"
    assert "musts.csv row 3" in check.sentence
    assert "gay" not in check.sentence
    path.write_text("text,flag\nhello,\n")
    with pytest.raises(InputError, match='row 2: "flag" is empty'):
        assess(world.rows, model, policy=Policy(examples=str(path)))


def test_a_waiver_overrides_one_check_on_the_record(world):
    policy = Policy(floors={"auc": 0.99, "f1": 0.99})
    verdict = assess(
        world.rows, world.model(), policy=policy, context=Context(provenance={"data": "abc"})
    ).verdict
    once = verdict.waive("floor.auc", "The labels changed.")
    assert not once.blessed
    twice = Verdict.model_validate_json(once.waive("floor.f1", "So did these.").model_dump_json())
    assert twice.blessed
    assert "The labels changed." in twice.reasons[0]
    assert (twice.policy, twice.provenance) == (policy, {"data": "abc"})
    with pytest.raises(InputError, match=r"Choose from: floor\.auc, floor\.f1"):
        verdict.waive("evidence", "It passed.")
    with pytest.raises(InputError, match="no reason"):
        verdict.waive("floor.auc", " ")
