import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["NO_GCE_CHECK"] = "true"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    if "EVENHAND_DATA" not in os.environ:
        pytest.skip("EVENHAND_DATA is unset: it names the folder of real labelled comments")
    return Path(os.environ["EVENHAND_DATA"]).resolve()


@pytest.fixture(scope="session")
def tiny_bert():
    from evenhand.models.checkpoint import fetch

    return fetch("google/bert_uncased_L-2_H-128_A-2")


@pytest.fixture(scope="session")
def tiny_release(tmp_path_factory, tiny_bert):
    """A real export of tiny BERT under untrained heads."""
    from evenhand.models.classifier import Classifier
    from evenhand.models.export import export
    from evenhand.models.pretrained import load_encoder
    from evenhand.models.tokenizer import load_tokenizer
    from evenhand.spec.manifest import Manifest

    tasks = {
        "toxicity": ["toxicity"],
        "subtypes": ["obscene", "identity_hate"],
        "religion": ["muslim", "jewish"],
    }
    manifest = Manifest(
        outputs=["toxicity", "obscene", "identity_hate"],
        identity_outputs=tasks["religion"],
        encoder=tiny_bert.name,
        window=128,
    )
    folder = tmp_path_factory.mktemp("release") / "model"
    model = Classifier(load_encoder(tiny_bert, "mean"), tasks)
    export(model, load_tokenizer(tiny_bert), manifest, folder)
    return folder
