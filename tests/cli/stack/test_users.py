"""`papersearch stack setup`.

The test engine has security off, so the relay answers for the security API. These tests show what
is asked for, and that the specification allows it; the smoke test in CI shows its effect.
"""

import json

import pytest

from cli.stack.users import READER, WRITER
from indexer.index import Index
from tests.support.samples import numbered
from tests.support.specification import endpoints

PASSWORDS = {
    "STACK_KIBANA_PASSWORD": "for-kibana",
    "STACK_READER_PASSWORD": "for-reader",
    "STACK_WRITER_PASSWORD": "for-writer",
}
# The narrower privileges that one includes.
INCLUDES = {
    "write": {"index", "delete"},
    "manage": {"create_index", "delete_index", "maintenance", "monitor", "view_index_metadata"},
}


@pytest.fixture
def site(site):
    site.environ |= PASSWORDS
    return site


def answer_security(relay, *first):
    """Returns the list in which the requests to the security API will collect."""
    asked, statuses = [], list(first)

    def answer(request, forward):
        if not request.target.startswith("/_security/"):
            return None
        asked.append((request.target.removeprefix("/_security/"), json.loads(request.body)))
        return (statuses.pop(0), b'{"error": "not now"}') if statuses else (200, b"{}")

    relay.fault = answer
    return asked


def test_each_user_gets_its_own_password_and_no_index_but_ours(site):
    asked = answer_security(site.relay)
    result = site.cli("stack", "setup")

    def role(*privileges):
        indices = [{"names": [f"{site.settings.index}*"], "privileges": list(privileges)}]
        return {"cluster": ["monitor"], "indices": indices}

    assert asked == [
        ("user/kibana_system/_password", {"password": "for-kibana"}),
        ("role/papersearch_reader", role("read", "view_index_metadata")),
        ("user/papersearch_reader", {"password": "for-reader", "roles": ["papersearch_reader"]}),
        ("role/papersearch_writer", role("read", "write", "manage")),
        ("user/papersearch_writer", {"password": "for-writer", "roles": ["papersearch_writer"]}),
    ]
    assert not any(password in result.output for password in PASSWORDS.values())


def test_it_waits_for_a_cluster_that_cannot_store_users_yet(site):
    asked = answer_security(site.relay, 503, 503, 429)
    site.cli("stack", "setup")
    assert len(asked) == 3 + 5


def test_it_gives_up_when_the_time_is_over(site):
    answer_security(site.relay, 503, 503)
    assert "answered 503" in site.cli("stack", "setup", "--wait", 0, expect=1).stderr


def test_a_wrong_login_is_not_tried_again(site):
    asked = answer_security(site.relay, 401)
    assert "refused access" in site.cli("stack", "setup", expect=1).stderr
    assert len(asked) == 1


def test_an_engine_without_security_is_explained(site):
    assert "with security on" in site.cli("stack", "setup", expect=1).stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("STACK_WRITER_PASSWORD", ""),
        ("STACK_READER_PASSWORD", "short"),
        ("STACK_KIBANA_PASSWORD", "two words"),
        ("ELASTICSEARCH_URL", ""),
    ],
)
def test_a_bad_setting_is_named_before_anything_changes(site, name, value):
    asked = answer_security(site.relay)
    site.environ[name] = value
    assert name in site.cli("stack", "setup", expect=1).stderr
    assert asked == []


def test_the_roles_allow_what_the_worker_and_the_site_send(site):
    def check(user):
        held = {*user.privileges, *(p for each in user.privileges for p in INCLUDES.get(each, ()))}
        assert site.relay.requests
        for request in site.relay.requests:
            # The specification lists the privileges of which any one will do.
            for scope, choices in endpoints().endpoint_of(request).get("privileges", {}).items():
                assert {"index": held, "cluster": {"monitor"}}[scope] & set(choices), request.target
        site.relay.requests.clear()

    site.add({"title": "Folding laundry", "authors": ["Milo Vantreck"]})
    site.cli("reindex")
    site.cli("doctor")
    for start in range(0, 1800, 600):
        site.add(*numbered(1800)[start : start + 600])
    Index(site.cluster, site.store).compact()
    assert any("_forcemerge" in request.target for request in site.relay.requests)
    check(WRITER)
    (hit,) = site.search("laundry")["hits"]
    for path in ("/", "/healthz", "/api/authors?name=mi", f"/api/papers/{hit['id']}"):
        assert site.web.get(path).status_code == 200
    check(READER)
