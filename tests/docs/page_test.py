"""Usage: page_test.py PAGE

Follows a page of the manual as a reader would, with `formic` from the PATH, and fails on a block that nothing runs.
The folder starts with `examples` if a block names it, and with files/PAGE: what the page needs but does not show.
elsewhere.py lists the blocks that other tests run.

| block                     | what is done |
| ------------------------- | ------------ |
| sh                        | each line must succeed |
| console                   | each `$` line must print what follows it, where `…` stands for any text |
| diff                      | it changes the file that its first line names; `@@` parts its hunks |
| diagram                   | nothing, as it is a drawing |
| any that names its file   | it is written; unless a command or another file uses it, the next row holds |
| a behaviour or a scenario | at the end, `formic run` must succeed on it |
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import elsewhere
from pages import ROOT, blocks_of, prose_of

SKIPPED = 77
CORPUS = Path(os.environ.get("FORMIC_CORPUS", ROOT.parent / "shared" / "corpus"))
PUBLIC_FILES = {"networks": {"policy.onnx": CORPUS / "onnx" / "mlagents" / "3DBall.onnx"}}
# A reader who follows the page ends up with the files of this example.
RESULTS = {"tutorial": ROOT / "examples" / "stealth"}
BEHAVIOR_ENDINGS = {"yaml": ".yaml", "json": ".json", "csv": ".csv", "xml": ".scxml", "lua": ".lua"}
RUNS_UNTIL_STOPPED = re.compile(r"formic (inspect (?!.*--export)|run .*--watch)")


class Failure(Exception):
    pass


def run(command):
    """Gives the exit status, and all that was printed."""
    endless = RUNS_UNTIL_STOPPED.match(command)
    shell = ["bash", "-o", "pipefail", "-c", f"exec {command}" if endless else command]
    with subprocess.Popen(shell, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          encoding="utf-8") as process:
        printed = process.stdout.readline()
        if endless:
            process.send_signal(signal.SIGINT)
        printed += process.stdout.read()
    return process.returncode, printed


def must_succeed(command):
    status, printed = run(command)
    if status != 0:
        raise Failure(f"`{command}` exits with {status}:\n{printed}")


def must_print(command, shown):
    _, printed = run(command)
    pattern = re.escape(shown).replace("…\\\n", "(?s:.*)\n").replace("…", ".*")
    if not re.fullmatch(pattern, printed):
        raise Failure(f"`{command}` prints something else:\n{printed}")


def apply_diff(block):
    file = Path(block.file)
    text = file.read_text(encoding="utf-8")
    for hunk in block.text.split("\n", 1)[1].split("@@\n"):
        lines = hunk.splitlines()
        old, new = ("".join(f"\n{line[1:]}" for line in lines if line[:1] != other) + "\n" for other in "+-")
        if text.count(old) != 1:
            raise Failure(f"{file} has these lines {text.count(old)} times:{old}")
        text = text.replace(old, new)
    file.write_text(text, encoding="utf-8")


def is_scenario(file):
    return file.suffix == ".yaml" and re.search(r"(?m)^(scenario|agents|steps):", file.read_text(encoding="utf-8"))


class Reader:
    def __init__(self, name, absent_files):
        self.name = name
        self.absent_files = absent_files
        self.written = {}
        self.commands = []

    def follow(self, block):
        if block.language == "diagram" or (self.name, block.language) in elsewhere.BLOCKS:
            return
        if block.language == "sh":
            for command in block.text.splitlines():
                if self.takes(command):
                    must_succeed(command)
        elif block.language == "console" and block.text.startswith("$ "):
            for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.text):
                if self.takes(command):
                    must_print(command, shown)
        elif block.language == "diff" and block.file:
            apply_diff(block)
        elif block.file or block.language in BEHAVIOR_ENDINGS:
            file = Path(block.file or f"line_{block.line}{BEHAVIOR_ENDINGS[block.language]}")
            file.write_text(block.text, encoding="utf-8")
            self.written[file] = block.line
        else:
            raise Failure("nothing runs this block; see tests/docs/page_test.py")

    def takes(self, command):
        if any(page == self.name and command.startswith(start) for page, start in elsewhere.COMMANDS):
            return False
        if self.absent_files.intersection(command.split()):
            return False
        self.commands.append(command)
        return True

    def try_files(self):
        """Runs each file that no command has named. One that cannot run alone must be a part of one that can."""
        files = sorted(filter(Path.is_file, Path().iterdir()))
        words = " ".join(self.commands).split()
        used = [file for file in files if word_for(file) in words]
        outcomes = {file: run(f"formic run {file}") for file in files
                    if file not in used and (file in self.written or is_scenario(file))}
        used += [file for file, (status, _) in outcomes.items() if status == 0]
        for user in used:
            used += [file for file in files if file not in used and not is_scenario(file) and mentions(user, file)]
        return [(self.written.get(file, 1), f"{file} does not run:\n{printed}")
                for file, (_, printed) in outcomes.items() if file not in used]


def mentions(user, file):
    return re.search(rf"\b{re.escape(file.stem)}\b", user.read_text(encoding="utf-8", errors="replace"))


def word_for(file):
    return "cmake" if file.name == "CMakeLists.txt" else file.name


def problems(page, reader):
    for block in blocks_of(page):
        try:
            reader.follow(block)
        except Failure as failure:
            yield block.line, failure
    yield from reader.try_files()
    if re.search("```|~~~", prose_of(page)):
        yield 1, "a fence is not closed, or is not made of three backticks"
    if example := RESULTS.get(page.stem):
        kept = [file.name for file in example.iterdir() if file.is_file() and file.suffix != ".snap"]
        for name in {*map(str, reader.written), *kept}:
            status, difference = run(f"diff -u '{example / name}' '{name}'")
            if status != 0:
                yield 1, f"the page and its example differ:\n{difference}"


def main():
    page = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory(prefix="formic-test-") as folder:
        os.chdir(folder)
        if any("examples" in block.text for block in blocks_of(page)):
            shutil.copytree(ROOT / "examples", "examples")
        if (unshown := ROOT / "tests" / "docs" / "files" / page.stem).exists():
            shutil.copytree(unshown, folder, dirs_exist_ok=True)
        absent = set()
        for name, source in PUBLIC_FILES.get(page.stem, {}).items():
            if source.exists():
                shutil.copy(source, name)
            else:
                print(f"skipping the commands that need {source}")
                absent.add(name)
        report = "\n".join(f"{page}:{line}: {problem}" for line, problem in problems(page, Reader(page.stem, absent)))
        return report or (SKIPPED if absent else 0)


if __name__ == "__main__":
    sys.exit(main())
