import grpc
import pytest

from evenhand.serving.access import Access
from evenhand.serving.settings import Settings
from evenhand.spec.errors import InputError

DISCOVERY = "/$discovery/rest?version=v1alpha1"


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "0"])
def test_other_addresses_need_a_key_or_the_flag(host):
    for key in (None, "", " "):
        with pytest.raises(InputError, match="needs an API key"):
            Access(Settings(host=host, api_key=key))
    assert (
        Access(Settings(host=host, api_key="k")).address == Access(Settings(host=host, no_auth=True)).address
    )


def test_the_key_guards_rest_and_grpc_alike(fake, grpc_predict, caplog):
    running = fake(api_key="s3cret+/=")
    for options in ({}, {"params": {"key": "wrong"}}, {"headers": {"authorization": "Bearer"}}):
        assert running.predict("a", **options).status_code == 401
    assert running.analyze("a").json()["error"]["status"] == "UNAUTHENTICATED"
    for path in ("/metrics", "/v1/models/evenhand", "/v1/models/evenhand/metadata", "/explain"):
        assert running.http.get(path).status_code == 401
    for metadata in ([], [("x-api-key", "wrong")]):
        with pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"):
            grpc_predict(running, ["a"], metadata=metadata)
    assert running.scorer.calls == []

    assert running.predict("a", params={"key": "s3cret+/="}).is_success
    for header in [("x-goog-api-key", "s3cret+/="), ("authorization", "Bearer s3cret+/=")]:
        assert running.predict("a", headers=[header]).is_success
        assert grpc_predict(running, ["a"], metadata=[header])[1].version.value == 1
    assert all(running.http.get(path).is_success for path in ("/", "/healthz", DISCOVERY))
    assert "s3cret" not in caplog.text


def test_other_sites_cannot_use_a_keyless_server(fake):
    running = fake()
    for headers in (
        {"host": "rebound.example:8501"},
        {"host": "127.0.0.1.example"},
        {"origin": "https://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
    ):
        assert running.predict("a", headers=headers).status_code == 403
    for headers in ({"host": "localhost:8501"}, {"host": "[::1]"}, {"origin": running.url}):
        assert running.predict("a", headers=headers).is_success


def test_discovery_leads_back_to_this_server(fake):
    direct, proxied = fake(), fake(public_url="https://mod.example/scores")
    assert direct.http.get(DISCOVERY).json()["rootUrl"] == f"{direct.url}/"
    assert direct.http.get(DISCOVERY, headers={"host": "a@b.example/c"}).status_code == 400
    assert proxied.http.get(DISCOVERY).json()["rootUrl"] == "https://mod.example/scores/"
    assert proxied.predict("a", headers={"host": "mod.example", "origin": "https://mod.example"}).is_success
