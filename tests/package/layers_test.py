"""Includes point down the layers, and modules do not include each other in large circles."""

import re
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(sys.argv.pop(1))

# From the bottom up. A folder may include those of earlier rows. Those of one row do not know each other.
LAYERS = [row.split() for row in """
    src/base
    src/model src/expr src/fuzzy src/neural src/automata
    src/program
    src/runtime/memory
    src/runtime/agents
    src/runtime/mail
    src/runtime/social
    src/runtime/link
    src/runtime/interpret
    src/runtime/world
    src/save
    src/record
    src/compiler
    src/formats
    src/formats/fuzzy src/formats/neural src/formats/scxml src/formats/table
    src/formats/yaml
    src/loader
    src/builder src/lua
    src/tools/analysis src/tools/automaton_files src/tools/disassembler src/tools/graph src/tools/onnx src/tools/scenario
    src/tools/equivalence src/tools/tune
    inspector bindings/c bindings/lua
    cli
""".strip().splitlines()]
HEIGHTS = {folder: height for height, row in enumerate(LAYERS) for folder in row}
MOST_MODULES_IN_CIRCLE = 4
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]', re.MULTILINE)
SYSTEM_HEADER = re.compile(r"(unistd|fcntl|dlfcn|poll|pthread|windows|sys/.*)\.h")


def includes_in(root):
    """For each source file, the names that it includes, each with the project's file of that name, or None."""
    files = {path.relative_to(root).as_posix() for top in ("src", "include", "cli", "inspector", "bindings")
             for path in (root / top).rglob("*.[ch]*")
             if path.suffix in (".c", ".h", ".cpp", ".hpp") and "node_modules" not in path.parts}

    def resolve(file, name):
        places = (f"{Path(file).parent}/", "src/", "include/", "cli/", "")
        return next((place + name for place in places if place + name in files), None)

    return {file: [(name, resolve(file, name)) for name in INCLUDE.findall((root / file).read_text())]
            for file in sorted(files)}


def layer_of(file):
    return next((folder.as_posix() for folder in Path(file).parents if folder.as_posix() in HEIGHTS), None)


def may_include(file, name, target):
    if file.startswith("include/"):  # Only its fellows and the standard library.
        standard = r"(std[a-z]+|float|inttypes|limits|math|string)\.h" if file.endswith(".h") else "[a-z_]+"
        return (target or "").startswith("include/") or re.fullmatch(standard, name)
    if ".." in name:
        return False
    if target is None:
        is_portable = file.startswith("src/") and not file.startswith("src/base/platform/")
        return not (is_portable and SYSTEM_HEADER.fullmatch(name))
    if target.startswith("include/"):
        return True
    if file.startswith(("inspector/", "bindings/")) and target.startswith("src/tools/"):
        return False  # What a game can link stays clear of the tools.
    own, other = layer_of(file), layer_of(target)
    return own == other or HEIGHTS.get(other, -1) < HEIGHTS[own]


def misplaced(includes):
    homeless = [file for file in includes if not file.startswith("include/") and layer_of(file) is None]
    return [f"{file} is in no layer" for file in homeless] + [
        f"{file} may not include {name}" for file, names in includes.items() if file not in homeless
        for name, target in names if not may_include(file, name, target)]


def circles(includes):
    """The sets of modules that all reach each other. A module is a source with its header, public or not."""
    def module_of(file):
        stem = file.rpartition(".")[0]
        public = f"include/formic/{Path(file).stem}"
        is_behind_public = (file.startswith("src/") and f"{stem}.hpp" not in includes
                            and any(target == f"{public}.hpp" for _, target in includes[file]))
        return public if is_behind_public else stem

    edges = {}
    for file, names in includes.items():
        edges.setdefault(module_of(file), set()).update(module_of(target) for _, target in names if target)

    def reach(module):
        found, waiting = {module}, [module]
        while waiting:
            new = edges[waiting.pop()] - found
            found |= new
            waiting += new
        return found

    reached = {module: reach(module) for module in edges}
    return {frozenset(other for other in reached[module] if module in reached[other]) for module in edges}


def includes_of(texts):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in texts.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text)
        return includes_in(Path(folder))


class Layers(unittest.TestCase):
    maxDiff = None

    def test_includes_point_down(self):
        self.assertEqual(misplaced(includes_in(ROOT)), [])

    def test_circles_are_small(self):
        large = [sorted(circle) for circle in circles(includes_in(ROOT)) if len(circle) > MOST_MODULES_IN_CIRCLE]
        self.assertEqual(large, [])

    def test_what_is_out_of_place_is_found(self):
        found = misplaced(includes_of({
            "src/runtime/world/world.hpp": '#include "runtime/mail/up.hpp"',
            "src/runtime/mail/up.hpp": '#include "runtime/world/world.hpp"\n#include <unistd.h>',
            "src/runtime/stray.hpp": ""}))
        self.assertEqual(found, ["src/runtime/stray.hpp is in no layer",
                                 "src/runtime/mail/up.hpp may not include runtime/world/world.hpp",
                                 "src/runtime/mail/up.hpp may not include unistd.h"])

    def test_a_circle_through_sources_is_found(self):
        texts = {f"src/base/{i}.hpp": "" for i in range(5)}
        texts.update({f"src/base/{i}.cpp": f'#include "base/{(i + 1) % 5}.hpp"' for i in range(5)})
        self.assertEqual([len(circle) for circle in circles(includes_of(texts))], [5])


if __name__ == "__main__":
    unittest.main()
