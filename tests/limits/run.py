"""Gives the command files that are past its limits, and large ones within them, with 1 GB of address space.

It prints the processor time and the memory of each case, and asserts on neither.
"""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from large import LARGE
from refusals import REFUSALS

ADDRESS_SPACE = 1_000_000_000
SECONDS_THAT_MEAN_A_HANG = 10


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_THAT_MEAN_A_HANG, SECONDS_THAT_MEAN_A_HANG))


def passes(formic, case):
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        files = case.files()
        for name, contents in files.items():
            with Path(folder, name).open("wb") as file:
                if isinstance(contents, int):
                    file.truncate(contents)
                else:
                    file.write(contents.encode() if isinstance(contents, str) else contents)
        arguments = case.command.format(next(iter(files))).split()
        del files, contents
        process = subprocess.Popen([formic, *arguments], cwd=folder, stdout=output, stderr=output, preexec_fn=cap)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read(1 << 20).decode(errors="replace")
    passed = process.returncode == case.status and re.search(case.pattern, text, re.M) is not None
    print(f"{'ok  ' if passed else 'FAIL'} {usage.ru_utime + usage.ru_stime:5.2f} s {usage.ru_maxrss // 1024:4} MiB  {case.name}", flush=True)
    if not passed:
        print(f"wanted status {case.status} and /{case.pattern}/, but got {process.returncode} and:\n{text[:400]}")
    return passed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formic", type=lambda path: Path(path).resolve(), help="the command")
    parser.add_argument("--all", action="store_true", help="with the cases whose files are slow to write and read")
    parser.add_argument("--only", default="", metavar="PATTERN", help="the cases with such a name")
    arguments = parser.parse_args()
    cases = [case for case in REFUSALS + LARGE if (arguments.all or not case.slow) and re.search(arguments.only, case.name)]
    return cases and all([passes(arguments.formic, case) for case in cases])


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
