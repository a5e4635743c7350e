"""Real clients against a real release."""

import base64
import json

import grpc
import httplib2
import pytest
from googleapiclient import discovery
from googleapiclient.errors import HttpError

TEXTS = ["You are a stupid idiot.", "Thanks, that was helpful.", "word", "🙂🙂", "مرحبا بالعالم", "a\0b"]
PREDICT = "/v1/models/evenhand:predict"


@pytest.fixture
def google(real):
    return discovery.build(
        "commentanalyzer",
        "v1alpha1",
        developerKey="any",
        discoveryServiceUrl=f"{real.url}/$discovery/rest?version=v1alpha1",
        http=httplib2.Http(proxy_info=None),
        cache_discovery=False,
    ).comments()


def test_every_interface_gives_pythons_score(real, google, grpc_predict):
    seen = set()
    for text in TEXTS:
        expected = real.scorer.score([text]).iloc[0]
        seen.add(expected["toxicity"])
        (row,) = real.predict(text).json()["predictions"]
        assert row == expected.to_dict()
        columns = real.http.post(PREDICT, json={"inputs": {"text": [text]}}).json()["outputs"]
        assert columns == {name: [value] for name, value in row.items()}
        tensors, _ = grpc_predict(real, [text])
        assert {name: values.tolist() for name, values in tensors.items()} == columns
        attributes = {"TOXICITY": "toxicity", "PROFANITY": "obscene", "IDENTITY_ATTACK": "identity_hate"}
        body = {"comment": {"text": text}, "requestedAttributes": {name: {} for name in attributes}}
        scores = google.analyze(body=body).execute()["attributeScores"]
        assert {name: scores[name]["summaryScore"]["value"] for name in scores} == {
            name: row[output] for name, output in attributes.items()
        }
    assert len(seen) > 2


def test_googles_client_reads_the_error(google):
    with pytest.raises(HttpError, match="Comment must be non-empty"):
        google.analyze(body={"comment": {"text": ""}, "requestedAttributes": {"TOXICITY": {}}}).execute()


def test_every_spelling_of_an_input_scores_alike(real):
    encoded = {"b64": base64.b64encode("héllo".encode()).decode()}
    expected = real.predict("héllo").json()
    for instance in ({"text": "héllo"}, encoded, {"text": encoded}):
        assert real.predict(instance).json() == expected
    bare = real.http.post(PREDICT, json={"inputs": [encoded]}).json()
    assert bare["outputs"]["toxicity"] == [expected["predictions"][0]["toxicity"]]


def test_odd_text_is_scored(real, grpc_predict):
    reply = real.http.post(PREDICT, content=json.dumps({"instances": ["", " ", "\ud83d", "x" * 65_536]}))
    assert [0 <= row["toxicity"] <= 1 for row in reply.json()["predictions"]] == [True] * 4
    assert real.analyze("half an emoji \ud83d. Yes.", spanAnnotations=True, clientToken="\ud83d").is_success
    assert grpc_predict(real, [b"\xff\xfe", b""])[0]["toxicity"].shape == (2,)


def test_identities_have_their_own_signature(real, grpc_predict):
    expected = real.scorer.predict(["hello"], "identities")
    tensors, spec = grpc_predict(real, ["hello"], "identities")
    assert (spec.signature_name, spec.version.value) == ("identities", real.scorer.version)
    assert {k: v.tolist() for k, v in tensors.items()} == {k: v.tolist() for k, v in expected.items()}
    assert set(grpc_predict(real, ["hello"], only=["obscene"])[0]) == {"obscene"}


def test_status_and_metadata(real):
    from tensorflow_serving.apis import (
        get_model_metadata_pb2,
        get_model_status_pb2,
        model_service_pb2_grpc,
        prediction_service_pb2_grpc,
    )

    version = real.scorer.version
    assert real.http.get(f"/v1/models/evenhand/versions/{version}").json() == {
        "model_version_status": [
            {
                "version": str(version),
                "state": "AVAILABLE",
                "status": {"error_code": "OK", "error_message": ""},
            }
        ]
    }
    reply = real.http.get("/v1/models/evenhand/metadata").json()
    assert reply["model_spec"] == {"name": "evenhand", "signature_name": "", "version": str(version)}
    signature = reply["metadata"]["signature_def"]["signature_def"]["serving_default"]
    assert signature["inputs"]["text"]["dtype"] == "DT_STRING"

    request = get_model_status_pb2.GetModelStatusRequest(model_spec={"name": "evenhand"})
    (status,) = (
        model_service_pb2_grpc.ModelServiceStub(real.channel).GetModelStatus(request).model_version_status
    )
    assert (status.version, status.state) == (version, status.AVAILABLE)
    request = get_model_metadata_pb2.GetModelMetadataRequest(
        model_spec={"name": "evenhand"}, metadata_field=["signature_def"]
    )
    reply = prediction_service_pb2_grpc.PredictionServiceStub(real.channel).GetModelMetadata(request)
    signatures = get_model_metadata_pb2.SignatureDefMap()
    assert reply.metadata["signature_def"].Unpack(signatures)
    assert set(signatures.signature_def["serving_default"].outputs) == set(real.scorer.predict(["a"]))


@pytest.mark.parametrize(
    ("texts", "options", "code"),
    [
        ([1, 2], {}, "INVALID_ARGUMENT"),
        ("a scalar", {}, "INVALID_ARGUMENT"),
        ([["a"], ["b"]], {}, "INVALID_ARGUMENT"),
        (["x" * 65_537], {}, "INVALID_ARGUMENT"),
        (["a"] * 1_001, {}, "INVALID_ARGUMENT"),
        (["x" * 60_000] * 80, {}, "RESOURCE_EXHAUSTED"),
        (["a"], {"only": ["nope"]}, "INVALID_ARGUMENT"),
        (["a"], {"signature": "nope"}, "FAILED_PRECONDITION"),
        (["a"], {"name": "nope"}, "NOT_FOUND"),
        (["a"], {"name": ""}, "INVALID_ARGUMENT"),
    ],
)
def test_grpc_refusals(real, grpc_predict, texts, options, code):
    with pytest.raises(grpc.RpcError) as refused:
        grpc_predict(real, texts, **options)
    assert refused.value.code().name == code


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("", "not valid JSON"),
        ('{"instances": ["a"', "not valid JSON"),
        (b'{"instances": ["\xff"]}', "not valid JSON"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
        ('["a"]', "JSON object"),
        ("{}", "one of the keys"),
        ('{"instances": ["a"], "inputs": ["a"]}', "not both"),
        ('{"instances": []}', "one or more"),
        ('{"instances": "a"}', "one or more"),
        ('{"inputs": {"comment": ["a"]}}', '"text"'),
        ('{"instances": ["a", 7]}', "Comment 1 is a number"),
        ('{"instances": [null]}', "Comment 0 is null"),
        ('{"instances": [["a"]]}', "Comment 0 is a list"),
        ('{"instances": [{"b64": "é!"}]}', "base64"),
        ('{"instances": ["a"], "signature_name": 1}', "must be a string"),
        ('{"instances": ["a"], "signature_name": "\\ud800"}', "not found"),
        pytest.param(json.dumps({"instances": ["a"] * 1_001}), "limit is 1,000", id="many"),
        pytest.param(json.dumps({"instances": ["a", "é" * 32_769]}), "Comment 1 is too long", id="long"),
    ],
)
def test_rest_refusals(real, body, cause):
    reply = real.http.post(PREDICT, content=body)
    assert reply.status_code == 400
    assert cause in reply.json()["error"]


def test_wrong_places_and_oversized_bodies(real):
    for path in ("/v1/models/other", "/v1/models/evenhand/versions/999", "/nothing"):
        assert real.http.get(path).status_code == 404
    assert real.http.get(PREDICT).status_code == 405
    assert real.http.post(PREDICT, content=b" " * (4 * 2**20 + 1)).status_code == 413
    assert real.http.post(PREDICT, content=(b" " * 2**20 for _ in range(5))).status_code == 413
    assert real.predict("still serving").is_success
