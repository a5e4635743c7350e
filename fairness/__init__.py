"""Metrics, intervals, calibration, probes, verdicts and reports. Nothing here needs TensorFlow."""

from evenhand.fairness.assessment import Assessment, assess
from evenhand.fairness.auditing import audit
from evenhand.fairness.evidence import Contender, Context, Rows
from evenhand.fairness.verdict import Verdict

__all__ = ["Assessment", "Contender", "Context", "Rows", "Verdict", "assess", "audit"]
