"""Checks a whole HTTP request against the endpoints of Elastic's specification."""

from contextlib import suppress
from urllib.parse import parse_qsl, unquote

import orjson

from tests.support.portability import RULES, parameter_objections
from tests.support.type_model import Fault, TypeModel, full_name, instance_of


class Endpoints:
    def __init__(self, schema):
        self.model = TypeModel(schema["types"], RULES)
        routes = [
            (url["path"].strip("/").split("/"), url["methods"], endpoint)
            for endpoint in schema["endpoints"]
            for url in endpoint["urls"]
            if endpoint["request"]
        ]
        # As on the server, a fixed segment wins over a placeholder.
        self._routes = sorted(routes, key=lambda route: [part[:1] == "{" for part in route[0]])
        self._passed = set()

    def fault_in(self, request):
        """What is wrong with the request, or None."""
        if hash(request) not in self._passed:
            try:
                self._check(request)
            except Fault as fault:
                return f"{request.method} {request.target}: {fault}"
            self._passed.add(hash(request))
        return None

    def endpoint_of(self, request):
        segments = [unquote(s) for s in request.target.partition("?")[0].strip("/").split("/")]
        for template, methods, endpoint in self._routes:
            fits = len(template) == len(segments) and all(map(_fits, template, segments))
            if fits and request.method in methods:
                return endpoint
        raise Fault((), "no endpoint has this method and path")

    def _check(self, request):
        endpoint = self.endpoint_of(request)
        reference = {"kind": "instance_of", "type": endpoint["request"]}
        self._parameters(request.target.partition("?")[2], reference)
        if not request.body:
            if endpoint["requestBodyRequired"]:
                raise Fault((), "the body is missing")
        elif self.model.types[full_name(endpoint["request"])]["body"]["kind"] == "no_body":
            raise Fault((), "this endpoint takes no body")
        elif endpoint["name"] == "bulk":
            self._bulk(_lines(request.body))
        elif endpoint["name"] == "msearch":
            self._msearch(_lines(request.body))
        else:
            self.model.check(_json(request.body, ()), reference)

    def _parameters(self, query, reference):
        lineage = list(self.model.lineage(reference))
        declared = [each for definition in lineage for each in definition.get("query", [])]
        for behaviour in lineage[0]["attachedBehaviors"]:
            declared += self.model.types[f"_spec_utils.{behaviour}"]["properties"]
        types = {each["name"]: each["type"] for each in declared}
        given = dict(parse_qsl(query, keep_blank_values=True))
        for name, text in given.items():
            if name not in types:
                raise Fault((f"?{name}",), "no such parameter")
            if not any(self.model.fits(value, types[name]) for value in _readings(text)):
                raise Fault((f"?{name}",), f"cannot be {text!r}")
        for objection in parameter_objections(given):
            raise Fault((), objection)

    def _bulk(self, lines):
        shapes = set()
        for place, action in lines:
            # Thousands of actions differ in nothing but the id.
            shape = repr([_without_id(pair) for pair in action.items()])
            if shape not in shapes:
                self.model.check(action, instance_of("_global.bulk.OperationContainer"), place)
                shapes.add(shape)
            if "delete" not in action:
                place, document = _following(lines, place)
                if "update" in action:
                    self.model.check(document, instance_of("_global.bulk.UpdateAction"), place)

    def _msearch(self, lines):
        for place, header in lines:
            self.model.check(header, instance_of("_global.msearch.MultisearchHeader"), place)
            place, body = _following(lines, place)
            self.model.check(body, instance_of("_global.search._types.SearchRequestBody"), place)


def _fits(part, segment):
    if not part.startswith("{"):
        return part == segment
    # Otherwise a misspelt /_serach would pass as the name of an index.
    return bool(segment) and (part != "{index}" or segment == "_all" or segment[0] != "_")


def _readings(text):
    """A URL does not say whether a value is a string, a list, a number or a boolean."""
    yield from (text, text.split(","))
    with suppress(orjson.JSONDecodeError):
        yield orjson.loads(text or "true")


def _without_id(pair):
    verb, options = pair
    if isinstance(options, dict) and isinstance(options.get("_id"), str):
        return verb, options | {"_id": ""}
    return pair


def _json(text, place):
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise Fault(place, f"not JSON: {error}") from None


def _lines(body):
    if not body.endswith(b"\n"):
        raise Fault((), "the last line has no line break")
    for number, line in enumerate(body[:-1].split(b"\n"), 1):
        place = (f"line {number}",)
        value = _json(line, place)
        if not isinstance(value, dict):
            raise Fault(place, "expected an object")
        yield place, value


def _following(lines, place):
    for line in lines:
        return line
    raise Fault(place, "another line must follow this one")
