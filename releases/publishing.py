"""The three ways in which the serving release changes: a push, a promotion and a rollback."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from evenhand.releases.ledger import Entry, Ledger
from evenhand.releases.root import Root
from evenhand.releases.runs import Run
from evenhand.releases.storage import shown
from evenhand.spec.errors import InputError

State = Literal["released", "already serving", "held", "refused", "stale"]
EXIT_STATUS: dict[State, int] = {"released": 0, "already serving": 0, "held": 0, "refused": 3, "stale": 1}


class Outcome(BaseModel):
    state: State
    sentence: str
    version: int | None = None

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.state]


def push(root: Root, run: Run, hold: bool = False) -> Outcome:
    """Releases a blessed run, unless someone has asked to decide that themselves."""
    with root.publishing():
        ledger = Ledger(root)
        ledger.remove_unfinished()
        if obstacle := _obstacle(ledger, run, run.verdict.blessed):
            return obstacle
        if run.record.model in ledger.rolled_back():
            why = "This model was rolled back"
        elif ledger.held:
            why = "Releases are held since the last rollback"
        elif hold:
            why = "Held as asked"
        else:
            return _release(ledger, run, "push", {})
    return Outcome(
        state="held", sentence=f"{why}. To release it: evenhand promote {shown(root.path)} {run.id}"
    )


def promote(root: Root, run: Run, waive: Sequence[str] = (), reason: str = "") -> Outcome:
    """A waiver covers this promotion only: it goes in the ledger and the card, and the run stays refused."""
    verdict = run.verdict
    for check in waive:
        verdict = verdict.waive(check, reason)
    with root.publishing():
        ledger = Ledger(root)
        waivers = dict.fromkeys(waive, reason.strip())
        outcome = _obstacle(ledger, run, verdict.blessed) or _release(ledger, run, "promote", waivers)
    if outcome.state == "refused":
        failures = "".join(f"\n  {check.name}: {check.sentence}" for check in verdict.failed)
        return Outcome(state="refused", sentence=f"{outcome.sentence} These checks are not waived:{failures}")
    if outcome.state == "stale":
        return Outcome(state="refused", sentence=outcome.sentence)
    return outcome


def rollback(root: Root, version: int | None = None) -> Entry:
    """Republishes an old release under a new highest number, which is all that TF Serving looks at."""
    with root.publishing():
        ledger = Ledger(root)
        if version is None:
            choices = [entry for entry in ledger.in_good_standing() if entry.model != ledger.serving_model]
            missing = "no earlier release that was not itself rolled back"
        else:
            choices = [entry for entry in ledger.releases if entry.version == version]
            missing = f"no version {version}"
        if not choices:
            raise InputError(f"{root.path} has {missing}. `evenhand releases {root.path}` lists them.")
        old = choices[-1]
        if old.model == ledger.serving_model:
            raise InputError(
                f"Version {version} is the model now serving. Name another, or none for the last one."
            )
        entry = Entry(
            version=ledger.next_version,
            action="rollback",
            model=old.model,
            run=old.run,
            score=old.score,
            restores=old.version,
        )
        return ledger.publish(root.release(old.version), entry)


def _obstacle(ledger: Ledger, run: Run, blessed: bool) -> Outcome | None:
    record, serving = run.record, ledger.serving
    # A model that was promoted with a waiver still fails its gate.
    if not blessed:
        left = f"Version {serving.version} is still serving." if serving else "Nothing is serving."
        return Outcome(state="refused", sentence=f"Refused by the gate. {left}")
    if serving and serving.model == record.model:
        sentence = f"This model is already serving, as version {serving.version}."
        return Outcome(state="already serving", sentence=sentence, version=serving.version)
    if record.baseline != ledger.serving_model:
        sentence = (
            f"Not released: the serving release has changed since run {run.id} was judged. Run it again."
        )
        return Outcome(state="stale", sentence=sentence)
    return None


def _release(
    ledger: Ledger, run: Run, action: Literal["push", "promote"], waivers: dict[str, str]
) -> Outcome:
    metrics, version = run.metrics, ledger.next_version
    score = metrics["macro_f1"] if metrics.get("classes") else metrics["final_score"] or metrics["auc"]
    entry = Entry(
        version=version, action=action, model=run.record.model, run=run.id, score=score, waivers=waivers
    )
    ledger.publish(run.model, entry)
    sentence = f"Released as version {version}: {shown(ledger.root.serving / str(version))}"
    return Outcome(state="released", sentence=sentence, version=version)
