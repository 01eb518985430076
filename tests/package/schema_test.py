"""Keeps the JSON Schemas true. Usage: FORMIC=COMMAND schema_test.py"""

import json
import os
import re
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

import jsonschema
import yaml

ROOT = Path(__file__).resolve().parents[2]
SCHEMAS = {kind: json.loads((ROOT / "schemas" / f"{kind}.schema.json").read_text()) for kind in ("behavior", "scenario")}


class Yaml12(yaml.SafeLoader):
    """Reads as Formic and editors do. In PyYAML's own version 1.1, `on` is true and 1e3 is a word."""

    yaml_implicit_resolvers = {}


for tag, pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]*)|0x[0-9a-fA-F]+",
    "float": r"[-+]?((\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?|\.inf)|\.nan",
    "merge": r"<<",
}.items():
    Yaml12.add_implicit_resolver(f"tag:yaml.org,2002:{tag}", re.compile(f"(?:{pattern})$"), None)


def parse(text):
    return json.loads(json.dumps(yaml.load(text, Yaml12)))  # Makes every key a string.


def problems(kind, document):
    errors = jsonschema.Draft7Validator(SCHEMAS[kind]).iter_errors(document)
    return [f"{list(error.absolute_path)}: {error.message}" for error in map(deepest, errors)]


def deepest(error):
    return jsonschema.exceptions.best_match([error])


def kind_of(document):
    return "scenario" if {"scenario", "agents", "steps"} & set(document) else "behavior"


def follow(kind, pointer):
    part = SCHEMAS[kind]
    for step in pointer.split("/")[1:]:
        part = part[int(step) if isinstance(part, list) else step]
    return part


def maps_with_keys(part, pointer="#"):
    if isinstance(part, dict) and "properties" in part:
        yield pointer
    if isinstance(part, (dict, list)):
        for step, inner in part.items() if isinstance(part, dict) else enumerate(part):
            yield from maps_with_keys(inner, f"{pointer}/{step}")


def refusal(kind, text):
    """What Formic says against the file; empty if it accepts it."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "b.yaml").write_text("{vars: {x: 0}, events: {e: }, enter: emit e,"
                                          " host: {t: {task: []}, q: {query: [agent], returns: bool}}}")
        Path(folder, "probe.yaml").write_text(text)
        verb = "graph" if kind == "behavior" else "tune" if "tune:" in text else "run"
        result = subprocess.run([os.environ["FORMIC"], verb, "probe.yaml"], cwd=folder, capture_output=True, text=True)
        return result.stderr if result.returncode == 2 else ""


def listed(intro, message):
    found = re.search(f"; the {intro} are (.*)", message)
    assert found, f"Formic lists no {intro}: {message}"
    return set(found[1].split(", "))


def layer(text):
    return f"networks: {{n: {{inputs: 1, layers: [{text}]}}}}"


def scene(text):
    return "agents: [{name: a, behavior: b.yaml}]\n" + text


# For each map of a schema, files with a wrong key in such a map. Formic answers with the right ones.
WRONG = "qqqqqqqqqq: 1"
PROBES = {
    "behavior": {
        "#": ["@"],
        "state": ["states: {s: {@}}", "extend: {s: {@}}"],
        "listedState": ["states: [{name: s, @}]"],
        "initial": ["{initial: {@}, states: {s: }}"],
        "transition": ["transitions: [{@}]"],
        "row": ["on: {e: {@}}"],
        "variable": ["vars: {x: {default: 0, @}}"],
        "resource": ["resources: {r: {capacity: 1, @}}"],
        "curve": ["curves: {c: {linear: [0, 1], @}}"],
        "eventField": ["events: {e: {x: {default: 0, @}}}"],
        "function": ["functions: {f: {value: 1, @}}"],
        "field": ["trees: {t: {tree: fail, params: {x: {default: 0, @}}}}"],
        "hostFunction": ["host: {f: {action: [], @}}"],
        "nodeMap": ["tree: {@}", "tree: {wait: 1, @}"],
        "subtree": ["trees: {t: {tree: fail, @}}"],
        "fuzzyFile": ["fuzzy: {f: {file: f.fll, @}}"],
        "fuzzySystem": ["fuzzy: {f: {rules: [], @}}"],
        "ruleBlock": ["fuzzy: {f: {blocks: [{@}]}}"],
        "fuzzyInput": ["fuzzy: {f: {rules: [], inputs: {x: {range: [0, 1], @}}}}"],
        "fuzzyOutput": ["fuzzy: {f: {rules: [], outputs: {x: {range: [0, 1], @}}}}"],
        "network": ["networks: {n: {file: n.weights, @}}"],
        "denseLayer": [layer("{dense: 1, @}")],
        **{f"layer/properties/{name}": [layer(f"{name}: {{@}}")] for name in ("normalize", "rescale")},
        **{f"layer/properties/{name}/anyOf/2": [layer(f"{name}: {{@}}")]
           for name in ("pick", "layer_norm", "clip", "leaky_relu", "elu")},
    },
    "scenario": {
        "#": [scene("@")],
        "entry": ["agents: [{behavior: b.yaml, @}]"],
        "step": [scene("steps: [{@}]")],
        "message": [scene("steps: [send: {to: a, event: e, @}]")],
        "emitted": [scene("steps: [expect: {a: {emitted: {event: e, @}}}]")],
        "calls": [scene("steps: [expect: {a: {called: {t: {@}}}}]")],
        "task": [scene("host: {t: {@}}")],
        "sight": [scene("host: {q: {walls: [], @}}")],
        "tune": [scene("tune: {fitness: 1, @}")],
        "range": [scene("steps: [expect: {a: {emitted: {event: e, count: {@}}}}]")],
    },
}
# These keys choose between maps, so Formic's list is that of a neighbour.
ONLY_IN_SCHEMA = {"listedState": {"name"}}
ONLY_IN_LIST = {"row": {"on"}, "fuzzySystem": {"file"}}
# Formic lists no keys for these, and they have tests of their own.
UNLISTED = {"behavior": {"layer", "event"}, "scenario": {"expectations", "scatter"}}


def pointer_to(name):
    return name if name == "#" else f"#/definitions/{name}"


def keys_of(kind, name):
    return set(follow(kind, pointer_to(name))["properties"])


class Keys(unittest.TestCase):
    def test_the_schemas_are_schemas(self):
        for schema in SCHEMAS.values():
            jsonschema.Draft7Validator.check_schema(schema)

    def test_every_map_is_probed(self):
        for kind, schema in SCHEMAS.items():
            self.assertEqual(set(maps_with_keys(schema)), {pointer_to(name) for name in {*PROBES[kind], *UNLISTED[kind]}})

    def test_every_key_is_described(self):
        for kind, schema in SCHEMAS.items():
            for pointer in maps_with_keys(schema):
                for key, part in follow(kind, pointer)["properties"].items():
                    self.assertTrue(part.get("description") or follow(kind, part["$ref"]).get("description"), key)

    def test_each_map_has_the_keys_of_its_reader(self):
        for kind, places in PROBES.items():
            for name, templates in places.items():
                with self.subTest(kind=kind, map=name):
                    accepted = set(ONLY_IN_SCHEMA.get(name, ()))
                    for text in (template.replace("@", WRONG) for template in templates):
                        accepted |= listed("keys", refusal(kind, text))
                        self.assertTrue(problems(kind, parse(text)), text)
                    self.assertEqual(keys_of(kind, name), accepted - ONLY_IN_LIST.get(name, set()))

    def test_the_layers_are_the_readers(self):
        named = {"dense", *keys_of("behavior", "layer"), *follow("behavior", "#/definitions/bareLayer")["enum"]}
        self.assertEqual(named, listed("layers", refusal("behavior", layer("qqqqqqqqqq"))))

    def test_the_expectations_are_the_readers(self):
        # Any variable's name may stand there, so no message lists them.
        source = (ROOT / "src/tools/scenario/read_expectations.cpp").read_text()
        keywords = re.findall(r'"(\w+)"', re.search(r"keywords\{(.*?)\}", source, re.DOTALL)[1])
        self.assertEqual(keys_of("scenario", "expectations"), set(keywords))

    def test_a_scattered_value_has_the_key_of_its_reader(self):
        (key,) = keys_of("scenario", "scatter")
        self.assertIn(f"or {{{key}: [", refusal("scenario", scene(f"steps: [set: {{a.x: {{{WRONG}}}}}]")))


class Files(unittest.TestCase):
    def expect_valid(self, texts):
        kinds = set()
        for place, text in texts:
            with self.subTest(place):
                document = parse(text)
                kinds.add(kind_of(document))
                self.assertEqual(problems(kind_of(document), document), [])
        self.assertEqual(kinds, set(SCHEMAS))

    def test_the_examples_are_valid(self):
        files = [file for folder in ("examples", "bench", "tests") for file in (ROOT / folder).rglob("*.yaml")]
        self.expect_valid((str(file), file.read_text()) for file in files if ".tuned." not in file.name)

    def test_the_manuals_examples_are_valid(self):
        self.expect_valid(
            (f"{page.name}: {block[:60]}", textwrap.dedent(block))
            for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
            for block in re.findall(r"```yaml\n(.*?) *```", page.read_text(), re.DOTALL))

    def test_rare_forms_pass_both(self):
        for kind, text in [
            ("behavior", "states: [{name: 1, states: [{name: b}]}]"),
            ("behavior", "{states: {a: , b: }, transitions: {every: 1, random: [a: 1, b: 2]}}"),
            ("behavior", "{vars: , enter: , host: {f: {action: }, g: {query: agent, returns: bool}}}"),
            ("behavior", "vars: {a: 1e3, b: -.inf, c: 500ms, d: [1, 2s], e: {type: symbol, default: int}}"),
            ("behavior", "states: {a: &body {final: failure}, b: {<<: *body}}"),
            ("behavior", "tree: {repeat: [fail, {succeed: }], times: 2}"),
            ("behavior", "{enums: {心情: [on, no, 1]}, vars: {a: 心情, b: {type: 心情, default: 1}, c: moment}}"),
            ("behavior", "vars: {a: {type: 'list<int, 2>', default: }, b: {type: 'map<int, vec2, 2>', default: {1: [0, 1]}}}"),
            ("behavior", "functions: {f: {params: [a: int, b: {type: list<int>}], do: , abstract: false}}"),
            ("behavior", "resources: {a: 0, b: {capacity: 2, renamed_from: [c]}}"),
            ("behavior", "curves: {c: {logistic: [2s, 0], midpoint: 500ms, steepness: 1, output: [1, -1]}}"),
            ("behavior", "{events: {e: }, defer: e, tree: {wait_for: e, when: true, do: log 1, finally: }}"),
            ("behavior", "{resources: {r: 1}, tree: {claim: [fail], of: r, priority: 1, patience: 0}}"),
            ("behavior", "trees: {t: {vars: {n: {type: int, initial: 1}}, tree: {parallel: [fail], needs: first}}}"),
            ("behavior", layer("elu, leaky_relu: , clip: {min: 0, max: 1}, pick: 0")),
            ("scenario", "{agents: {behavior: b.yaml}, dt: 1/64, steps: {tick: 1}, host: }"),
            ("scenario", scene("steps: [expect: {a.emitted: [e, {event: e}], a.sum_of: {x: 0}}]")),
            ("scenario", scene("steps: [set: {a: {x: {random: [0, 1]}}}, host: {t: }]")),
        ]:
            with self.subTest(text):
                self.assertEqual(refusal(kind, text), "")
                self.assertEqual(problems(kind, parse(text)), [])

    def test_wrong_files_fail_both(self):
        for kind, text in [
            ("behavior", "format: 2"),
            ("behavior", "renamed_from: {a: b}"),
            ("behavior", "stack_limit: 0"),
            ("behavior", "vars: {x: }"),
            ("behavior", "vars: {x: {min: 0}}"),
            ("behavior", "vars: {x: {type: 'vec2[]'}}"),
            ("behavior", "vars: {x: {type: int, default: 1, initial: 2}}"),
            ("behavior", "vars: {x: {type: 'list<int, 2>', when_full: grow}}"),
            ("behavior", "enums: {mood: []}"),
            ("behavior", "enums: {mood: [calm, calm]}"),
            ("behavior", "functions: {f: {}}"),
            ("behavior", "functions: {f: {value: 1, do: }}"),
            ("behavior", "functions: {f: {value: 1, abstract: true}}"),
            ("behavior", "functions: {f: {do: , returns: int}}"),
            ("behavior", "functions: {f: {params: {a: 1}, value: a}}"),
            ("behavior", "trees: {t: {abstract: true, tree: fail}}"),
            ("behavior", "extend: base"),
            ("behavior", "vars: {x: [1, 2, 3, 4]}"),
            ("behavior", "states: [idle]"),
            ("behavior", "states: {a: {history: true}}"),
            ("behavior", "states: {a: {parallel: yes}}"),
            ("behavior", "enter: {x: 1}"),
            ("behavior", "{events: {e: }, on: {e: {on: e}}}"),
            ("behavior", "host: {f: {query: []}}"),
            ("behavior", "host: {f: {action: [], task: []}}"),
            ("behavior", "tree: {wait: 1s, check: true}"),
            ("behavior", "tree: {timeout: fail}"),
            ("behavior", "tree: {wait: 1s, times: 2}"),
            ("behavior", "tree: {sequence: []}"),
            ("behavior", "tree: {claim: fail}"),
            ("behavior", "tree: {wait: 1s, patience: 1s}"),
            ("behavior", "tree: {do: log 1, when: true}"),
            ("behavior", "tree: {reactive_sequence: [fail], memory: true}"),
            ("behavior", "tree: {selector: [fail], fall_through: true}"),
            ("behavior", "defer: []"),
            ("behavior", "resources: {r: -1}"),
            ("behavior", "resources: {r: 1.5}"),
            ("behavior", "resources: {r: {renamed_from: s}}"),
            ("behavior", "curves: {c: {power: [0, 1]}}"),
            ("behavior", "curves: {c: {power: [0, 1], exponent: 0}}"),
            ("behavior", "curves: {c: {logistic: [0, 1], steepness: 0.5}}"),
            ("behavior", "curves: {c: {linear: [0, 1], logistic: [0, 1]}}"),
            ("behavior", "curves: {c: {piecewise: [[0, 0]]}}"),
            ("behavior", "curves: {c: {piecewise: [[0, 0], [1, 1]], output: [0, 2]}}"),
            ("behavior", "networks: {n: {layers: [tanh]}}"),
            ("behavior", layer("dense")),
            ("scenario", "scenario: empty"),
            ("scenario", "agents: [{name: a}]"),
            ("scenario", scene("steps: [{tick: 1, print: a}]")),
            ("scenario", scene("steps: [tick: -1]")),
            ("scenario", scene("steps: [wait: soon]")),
            ("scenario", scene("steps: [send: {to: a}]")),
            ("scenario", scene("steps: [set: {a: {x: {random: [1]}}}]")),
            ("scenario", scene("tune: {fitness: 1, method: luck}")),
        ]:
            with self.subTest(text):
                self.assertNotEqual(refusal(kind, text), "")
                self.assertNotEqual(problems(kind, parse(text)), [])


if __name__ == "__main__":
    unittest.main()
