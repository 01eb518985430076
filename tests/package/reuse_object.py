"""Usage: reuse_object.py SOURCE_DIR BUILD_DIR COMPILER ARGUMENT...

A compiler launcher for a game that has fetched a copy of SOURCE_DIR. It fails unless the game compiles each of Formic's
files with the flags that BUILD_DIR did. The object would then be the same, so it takes that one, which saves minutes.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

source_dir, build_dir, *command = sys.argv[1:]


def in_checkout(word):
    word = re.sub(r"/.*/_deps/formic-src", lambda _: source_dir, word)
    return re.sub(r"/.*/_deps/formic-build", lambda _: build_dir, word)


def output_of(words, folder):
    return Path(folder, words[words.index("-o") + 1])


def what_decides_the_code(words):
    with_file = ("-o", "-MF", "-MT", "-include")
    harmless = (*with_file, "-MD", "-Werror", "-Winvalid-pch", "-fpch-preprocess")
    return [word for before, word in zip(["", *words], words)
            if before not in with_file and word not in harmless and not word.startswith("--param=ggc-")]


def earlier_commands():
    database = Path(build_dir, "compile_commands.json")
    for entry in json.loads(database.read_text()) if database.exists() else []:
        if entry["file"] == in_checkout(command[-1]):
            words = shlex.split(entry["command"])
            yield output_of(words, entry["directory"]), words


output = output_of(command, Path.cwd())
twin = Path(in_checkout(str(output)))
earlier = dict(earlier_commands()).get(twin)
if not earlier:
    sys.exit(subprocess.call(command))
ours, theirs = what_decides_the_code([*map(in_checkout, command)]), what_decides_the_code(earlier)
if ours != theirs:
    sys.exit(f"The game compiles Formic with\n{shlex.join(ours)}\nbut it is tested with\n{shlex.join(theirs)}")
shutil.copyfile(twin, output)
