"""Presses Tab in a real shell, on a terminal. Usage: FORMIC=COMMAND completion_test.py bash|zsh|fish"""

import os
import pty
import re
import select
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "cli" / "completion"
FORMIC = Path(os.environ["FORMIC"])
SHELL = sys.argv.pop(1)
# The flags, and the first line to type.
START = {
    "bash": (["--norc", "--noprofile"], f"source '{SCRIPTS}/formic.bash'"),
    "zsh": (["-f"], f"bindkey -e; fpath+=('{SCRIPTS}'); autoload compinit; compinit -u -D"),
    "fish": (["--no-config"], f"source '{SCRIPTS}/formic.fish'"),
}
LINE_START, LINE_END = "\x01", "\x05"


class Tab(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (folder / "results").mkdir()
        for name in ("guard.yaml", "night watch.yaml", "report.txt"):
            (folder / name).touch()
        flags, first_line = START[SHELL]
        process, cls.terminal = pty.fork()
        if process == 0:
            os.chdir(folder)
            os.execvpe(SHELL, [SHELL, *flags], {
                "HOME": str(folder), "PATH": f"{FORMIC.parent}:{os.environ['PATH']}", "TERM": "xterm", "LANG": "C.UTF-8"})
        cls.addClassCleanup(os.waitpid, process, 0)
        cls.addClassCleanup(os.kill, process, signal.SIGKILL)
        cls.words_printed_by(f"{first_line}; printf '<%s>' ready")

    @classmethod
    def words_printed_by(cls, keys):
        os.write(cls.terminal, f"{keys}; printf '[%s]' end\n".encode())
        screen = b""
        while b"[end]" not in screen:
            assert select.select([cls.terminal], [], [], 60)[0], f"the shell hangs after {screen}"
            screen += os.read(cls.terminal, 4096)
        return re.findall(r"<([^%<>]*)>", screen.decode(errors="replace"))

    def completed(self, line):
        return self.words_printed_by(f"formic {line}\t{LINE_START}printf '<%s>' {LINE_END} ")[-1].rstrip("/")

    def expect(self, cases):
        self.assertEqual({line: self.completed(line) for line in cases}, cases)

    def test_commands(self):
        self.expect({"ru": "run", "dis": "disassemble", "automaton mini": "minimize", "gu": "gu"})

    def test_flags_are_those_of_the_command(self):
        self.expect({"--vers": "--version", "run guard.yaml --ag": "--agents", "graph --ag": "--ag",
                     "automaton equivalent a b --sce": "--scenario", "run -- --ag": "--ag"})

    def test_choices(self):
        self.expect({"graph --format m": "mermaid", "graph --format=m": "--format=mermaid", "tune --method g": "genetic"})

    def test_files(self):
        self.expect({"run gu": "guard.yaml", "run ni": "night watch.yaml", "run --json gu": "guard.yaml",
                     "run --agents 3 gu": "guard.yaml", "run --agents=3 gu": "guard.yaml",
                     "run --host gu": "guard.yaml", "replay --with=gu": "--with=guard.yaml", "tune -o res": "results"})

    def test_a_number_is_no_file(self):
        self.expect({"run --agents gu": "gu"})

    def test_every_command_of_the_help_completes(self):
        listing = subprocess.check_output([FORMIC, "--help"], text=True).split("Subcommands:")[1]
        commands = re.findall(r"(?m)^  (\w+)", listing)
        self.assertIn("run", commands)
        self.expect({command[:-1]: command for command in commands})


if __name__ == "__main__":
    unittest.main()
