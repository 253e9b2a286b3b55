import json

import pytest
from jsonschema import Draft202012Validator

from tests.support.team import add_member

DESCRIPTION = {}


class Colleague:
    """Acts through the API. Each answer is checked against the OpenAPI description."""

    def __init__(self, site, headers=None):
        self.site, self.headers = site, headers

    def call(self, method, path, expect=200, **body):
        client = self.site.app.test_client()
        sent = {"data": json.dumps(body), "content_type": "application/json"}
        response = client.open(path, method=method, headers=self.headers, **sent)
        assert response.status_code == expect, response.text
        if expect < 300:
            if not DESCRIPTION:
                DESCRIPTION.update(self.get("/api/openapi.json").json)
            rule, _ = self.site.app.url_map.bind("").match(path, method, return_rule=True)
            described = DESCRIPTION["paths"][rule.rule.replace("<", "{").replace(">", "}")]
            answer = described[method.lower()]["responses"][str(expect)]
            if expect != 204:
                schema = answer["content"]["application/json"]["schema"]
                Draft202012Validator(schema | DESCRIPTION).validate(response.json)
        return response.json if response.data else None

    def get(self, path, **parameters):
        return self.site.web.get(path, query_string=parameters or None, headers=self.headers)

    def ids(self, **parameters):
        return [hit["id"] for hit in self.get("/api/search", size=100, **parameters).json["hits"]]

    def make_list(self, name="To read", search=""):
        made = self.call("POST", "/api/lists", 201, name=name)["id"]
        self.call("POST", f"/api/lists/{made}/papers", search=search)
        return made

    def split(self, list_id, *names):
        shares = self.call("POST", f"/api/lists/{list_id}/split", members=names)["shares"]
        return {one["member"]: (one["keep"], one["skip"], one["unread"]) for one in shares}

    def mark(self, paper_id, **change):
        return self.call("PATCH", f"/api/papers/{paper_id}/mark", **change)

    def marks(self, paper_id):
        found = self.call("GET", f"/api/papers/{paper_id}/mark")["marks"]
        return {m["member"]: (m["verdict"], *(note["text"] for note in m["notes"])) for m in found}


@pytest.fixture
def solo(site):
    return Colleague(site)


@pytest.fixture
def tavi(site):
    return Colleague(site, add_member(site, "tavi", admin=True))


@pytest.fixture
def nela(site, tavi):
    return Colleague(site, add_member(site, "nela"))
