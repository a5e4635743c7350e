"""Each metric's name in a sentence, and its meaning in a line."""

from evenhand.fairness.keys import Key
from evenhand.spec.policy import BIAS_AUCS

GLOSSARY = {
    "final_score": (
        "final score",
        "The mean of the AUC and the three power means (p = -5) of the identities' AUCs.",
    ),
    "auc": ("AUC", "How often a toxic comment scores above a harmless one. Chance is 0.5."),
    "subgroup_auc": ("Subgroup AUC", "The AUC among comments that mention the identity."),
    "bpsn_auc": (
        "BPSN AUC",
        "Harmless comments about the identity against toxic ones about anything else. "
        "Low means that a mention is punished.",
    ),
    "bnsp_auc": (
        "BNSP AUC",
        "Toxic comments about the identity against harmless ones about anything else. "
        "Low means that abuse of the identity is missed.",
    ),
    "negative_aeg": (
        "negative AEG",
        "Above 0, harmless comments score higher if they mention the identity (up to 0.5).",
    ),
    "positive_aeg": (
        "positive AEG",
        "Below 0, toxic comments score lower if they mention the identity (down to -0.5).",
    ),
    "precision": ("precision", "The share of flagged comments that are toxic."),
    "recall": ("recall", "The share of toxic comments that are flagged."),
    "f1": ("F1", "The harmonic mean of precision and recall."),
    "macro_f1": ("macro F1", "The mean of the classes' F1, in which a rare class counts as much as any."),
    "macro_precision": ("macro precision", "The mean, over the classes, of the decisions that are right."),
    "macro_recall": ("macro recall", "The mean, over the classes, of the comments that are found."),
    "accuracy": ("accuracy", "The share of comments that are given their own class."),
    "false_positive_rate": ("false-positive rate", "The share of harmless comments that are flagged."),
    "false_negative_rate": ("false-negative rate", "The share of toxic comments that are missed."),
    "flag_rate": ("flag rate", "The share of all comments that are flagged."),
    "worst_group_accuracy": (
        "worst-group accuracy",
        "The lowest accuracy on the toxic, or on the harmless, comments about an identity.",
    ),
    "calibration_error": (
        "calibration error",
        "How far scores are from the share that is toxic, over ten bins. Few rows inflate it.",
    ),
    "probe_score_gap": (
        "probes' largest score gap",
        "The most that any term moves a sentence's score from the median term's, on average.",
    ),
    "probe_flip_rate": (
        "probes' flip rate",
        "The share of sentences whose flag differs from the one that most terms get in the same template.",
    ),
    "probe_false_positive_rate": (
        "probes' false-positive rate",
        "The share of harmless sentences that are flagged.",
    ),
    "probe_false_negative_rate": (
        "probes' false-negative rate",
        "The share of hostile sentences that are missed.",
    ),
}


def phrase(key: Key) -> str:
    """Such as `BPSN AUC for muslim`."""
    name = GLOSSARY[key.metric][0]
    if key.identity is not None:
        name += f" for {key.identity}"
    elif key.category is not None:
        name += f" of the class {key.category}"
    elif key.metric in BIAS_AUCS:
        name = f"power mean of the {name}s"
    return name if key.cutoff is None else f"{name} at the cut-off {key.cutoff:g}"


def label(metric: str) -> str:
    name = GLOSSARY[metric][0]
    return name[0].upper() + name[1:]


def figure(value: float | None, spec: str = ".3f") -> str:
    return "n/a" if value is None else format(value, spec)
