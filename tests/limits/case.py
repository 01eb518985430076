from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Case:
    name: str
    files: Callable  # Gives each file's contents by its name, or its size if it is all zeros.
    pattern: str
    status: int
    command: str  # `{}` is the first file.
    slow: bool


def each(pattern, count, separator=""):
    """The pattern for each number, which stands for `@`. The next one stands for `^`."""
    pattern = pattern.replace("{", "{{").replace("}", "}}").replace("@", "{0}").replace("^", "{1}")
    return separator.join(pattern.format(number, number + 1) for number in range(count))


def nested(before, inside, after, depth):
    return before * depth + inside + after * depth


def as_files(make, name):
    return lambda: made if isinstance(made := make(), dict) else {name: made}
