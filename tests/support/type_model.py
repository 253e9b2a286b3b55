"""Checks a JSON value against the types of Elastic's specification, which are not JSON Schema.

Where the specification leaves room for plugins (open enums, containers and index settings), this
leaves none, since a misspelling would pass as a plugin's word.
"""

import reprlib

ANYTHING = {"kind": "user_defined_value"}
SCALARS = {
    "_builtins.string": (str,),
    "_builtins.boolean": (bool,),
    "_builtins.number": (int, float),
    "_builtins.null": (type(None),),
    "_types.integer": (int,),
    "_types.long": (int,),
}


class Fault(Exception):
    def __init__(self, path, message, *, wrong_kind=False):
        super().__init__(f"{'.'.join(map(str, path))}: {message}" if path else message)
        # Of the ways in which a value fails a union, the one that got furthest says the most.
        self.progress = (len(path), not wrong_kind)


def full_name(name):
    return f"{name['namespace']}.{name['name']}"


def instance_of(name):
    namespace, _, name = name.rpartition(".")
    return {"kind": "instance_of", "type": {"namespace": namespace, "name": name}}


class TypeModel:
    """`rules` maps a type's name to a function that yields objections to a well-typed value."""

    def __init__(self, types, rules):
        self.types = {full_name(each["name"]): each for each in types}
        self.rules = rules
        assert not rules.keys() - self.types.keys(), "a rule names an unknown type"

    def check(self, value, expected, path=()):
        match expected["kind"]:
            case "instance_of":
                self._instance(value, expected, path)
            case "union_of":
                self._union(value, expected["items"], path)
            case "array_of":
                _require(isinstance(value, list), "a list", value, path)
                for position, item in enumerate(value):
                    self.check(item, expected["value"], (*path, position))
            case "dictionary_of":
                self._dictionary(value, expected, path)
            case "literal_value":
                _require(value == expected["value"], repr(expected["value"]), value, path)
            case kind:
                assert kind == ANYTHING["kind"], kind

    def lineage(self, reference):
        """The definition of a type with its generics filled in, then those of its ancestors."""
        while reference:
            definition = self.types[full_name(reference["type"])]
            if names := [full_name(name) for name in definition.get("generics", [])]:
                given = reference.get("generics") or [ANYTHING] * len(names)
                definition = _substitute(definition, dict(zip(names, given, strict=True)))
            yield definition
            reference = definition.get("inherits")

    def _instance(self, value, reference, path):
        name = full_name(reference["type"])
        if name in SCALARS:
            _require(type(value) in SCALARS[name], reference["type"]["name"], value, path)
            return
        lineage = list(self.lineage(reference))
        definition = lineage[0]
        if definition["kind"] == "enum":
            self._enum(value, definition, path)
        elif definition["kind"] == "type_alias":
            self._alias(value, definition, path)
        elif definition.get("body", {}).get("kind") == "value":
            self.check(value, definition["body"]["value"], path)
        else:
            self._object(value, lineage, path)
        if name in self.rules and (objection := next(self.rules[name](value), None)):
            raise Fault(path, objection)

    def _union(self, value, choices, path):
        faults = []
        for choice in choices:
            try:
                return self.check(value, choice, path)
            except Fault as fault:
                faults.append(fault)
        raise max(faults, key=lambda fault: fault.progress)

    def _dictionary(self, value, expected, path):
        _require(isinstance(value, dict), "an object", value, path)
        # Highlighted fields are declared one to an object, but the server takes any number.
        several = expected["value"] == instance_of("_global.search._types.HighlightField")
        if expected["singleKey"] and len(value) != 1 and not several:
            raise Fault(path, f"needs exactly one key, not {sorted(value)}")
        for key, item in value.items():
            self.check(item, expected["value"], (*path, key))

    def _enum(self, value, definition, path):
        words = [word for member in definition["members"] for word in _spellings(member)]
        word = str(value).lower() if isinstance(value, bool) else value
        _require(word in words, f"a {definition['name']['name']}", value, path)

    def _alias(self, value, definition, path):
        variants = definition.get("variants", {})
        if variants.get("kind") != "internal_tag" or not isinstance(value, dict):
            return self.check(value, definition["type"], path)
        key = variants["tag"]
        tag = value.get(key, variants.get("defaultTag"))
        for choice in definition["type"].get("items", [definition["type"]]):
            declared = _properties(self.lineage(choice)).get(key)
            if declared and self.fits(tag, declared["type"]):
                return self.check(value | {key: tag}, choice, path)
        raise Fault((*path, key), f"{tag!r} is no kind of {definition['name']['name']}")

    def fits(self, value, expected):
        try:
            self.check(value, expected)
        except Fault:
            return False
        return True

    def _object(self, value, lineage, path):
        name = lineage[0]["name"]["name"]
        properties = _properties(lineage)
        if not isinstance(value, dict) and (shortcut := lineage[0].get("shortcutProperty")):
            return self.check(value, properties[shortcut]["type"], path)
        _require(isinstance(value, dict), "an object", value, path)
        behaviours = {
            behaviour["type"]["name"]: behaviour.get("generics")
            for definition in lineage
            for behaviour in definition.get("behaviors", [])
        }
        if name == "IndexSettings":
            behaviours = {}
            value = _nested(value)
        free = behaviours.get("AdditionalProperty") or behaviours.get("AdditionalProperties")
        unknown = [key for key in value if key not in properties]
        if unknown and not free:
            raise Fault((*path, unknown[0]), f"{name} has no such key")
        if len(unknown) > 1 and "AdditionalProperty" in behaviours:
            raise Fault(path, f"{name} takes one field, not {unknown}")
        for key, item in value.items():
            self.check(item, free[1] if key in unknown else properties[key]["type"], (*path, key))
        if lineage[0].get("variants", {}).get("kind") == "container":
            chosen = [key for key in value if not properties.get(key, {}).get("containerProperty")]
            # A score function may be a bare weight.
            if len(chosen) > 1 or not (chosen or name == "FunctionScoreContainer"):
                raise Fault(path, f"{name} needs exactly one variant, not {chosen}")
        for declared in properties.values():
            if declared["required"] and value.keys().isdisjoint(_spellings(declared)):
                raise Fault(path, f"{name} lacks {declared['name']!r}")
        return None


def _require(holds, wanted, value, path):
    if not holds:
        raise Fault(path, f"expected {wanted}, not {reprlib.repr(value)}", wrong_kind=True)


def _spellings(declared):
    return [declared["name"], *declared.get("aliases", [])]


def _properties(lineage):
    """By every spelling. A request keeps its properties under `body`."""
    return {
        spelling: declared
        for definition in reversed(list(lineage))
        for declared in definition.get("body", definition).get("properties", [])
        for spelling in _spellings(declared)
    }


def _substitute(node, generics):
    if isinstance(node, list):
        return [_substitute(item, generics) for item in node]
    if not isinstance(node, dict):
        return node
    if node.get("kind") == "instance_of" and full_name(node["type"]) in generics:
        return generics[full_name(node["type"])]
    return {key: _substitute(item, generics) for key, item in node.items()}


def _nested(settings):
    """`{"a.b": 1}` as `{"a": {"b": 1}}`."""
    nested = {}
    for key, value in settings.items():
        *parents, last = key.split(".")
        place = nested
        for parent in parents:
            place[parent] = dict(place.get(parent, {}))
            place = place[parent]
        place[last] = place.get(last, {}) | value if isinstance(value, dict) else value
    return nested
