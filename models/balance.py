"""Row weights under which mentioning an identity says nothing about the label."""

import numpy as np

from evenhand.models.dataset import Floats
from evenhand.spec.data import TRUE_FROM

# Pulls the toxic share of a rare combination towards the overall one, so that no row gets a huge weight.
PRIOR_ROWS = 10


def independence_weights(labels: Floats, identities: Floats) -> Floats:
    """P(label) / P(label | the identities mentioned), for each row. An unannotated row is background."""
    known, toxic = ~np.isnan(labels), labels >= TRUE_FROM
    _, group = np.unique(np.packbits(identities >= TRUE_FROM, axis=1), axis=0, return_inverse=True)
    overall = toxic.sum() / known.sum()
    share = (np.bincount(group, toxic) + PRIOR_ROWS * overall) / (np.bincount(group, known) + PRIOR_ROWS)
    weights: Floats = np.where(toxic, overall / share[group], (1 - overall) / (1 - share[group])).astype(
        np.float32
    )
    return weights
