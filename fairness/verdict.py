"""The gate's answer, as verdict.json holds it."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, computed_field

from evenhand.spec.errors import InputError
from evenhand.spec.policy import Policy


class Check(BaseModel):
    """One question that the gate asked."""

    model_config = ConfigDict(frozen=True)

    name: str
    """Stable between runs, such as `regression.identities.muslim.bpsn_auc`."""
    passed: bool
    sentence: str
    waived: str | None = None
    """The reason for which a failure was overridden."""


class Verdict(BaseModel):
    """`blessed` and `reasons` follow from the checks, so they can never disagree with them."""

    model_config = ConfigDict(frozen=True)

    checks: list[Check]
    caveats: list[str] = []
    """What the checks could not look at."""
    baseline: str | None = None
    policy: Policy
    provenance: dict[str, Any] = {}

    @property
    def failed(self) -> list[Check]:
        """The checks that stand in the way of a release."""
        return [check for check in self.checks if not check.passed and check.waived is None]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def blessed(self) -> bool:
        return bool(self.checks) and not self.failed

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reasons(self) -> list[str]:
        """The failures, then the waivers, then the caveats."""
        failures = [f"{check.name}: {check.sentence}" for check in self.failed]
        waivers = [f"{c.name} was waived ({c.waived}): {c.sentence}" for c in self.checks if c.waived]
        return [*failures, *waivers, *self.caveats]

    def waive(self, check: str, reason: str) -> Self:
        """This verdict with one failed check overridden, on the record."""
        failed = [found.name for found in self.failed]
        if check not in failed:
            way_out = f"Choose from: {', '.join(failed)}." if failed else "No check needs a waiver."
            raise InputError(f'"{check}" is not a check that this run failed. {way_out}')
        if not reason.strip():
            raise InputError(f"The waiver of {check} has no reason. Say why the failure is acceptable.")
        checks = [
            c.model_copy(update={"waived": reason.strip()}) if c.name == check else c for c in self.checks
        ]
        return self.model_copy(update={"checks": checks})
