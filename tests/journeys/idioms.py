"""Reads the cases in tests/cases/source/*.txt and tests/cases/shell/*.txt. tests/cases/README.md gives the format.

Run as a program, it prints the cases of the files that it is given as JSON lines, which copy_oracle.py reads.
"""

from __future__ import annotations

import json
import os
import re
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import TestCase

CASES = Path(__file__).resolve().parents[1] / "cases"
MARK = re.compile(r"\s+<==$")
FLAGS = ("executed", "no warnings", "live only", "script only")


@dataclass
class Case:
    id: str
    topic: str
    store: str | None = None
    destination: str | None = None
    warnings: set[str] = field(default_factory=set)
    flags: set[str] = field(default_factory=set)
    command: str = ""
    files: dict[str, str] = field(default_factory=dict)
    places: set[str] = field(default_factory=set)


def read_header(header: str, topic: str) -> Case:
    name, _, expectations = header.partition(": ")
    verdict, *others = expectations.split(", ")
    if not re.fullmatch(r"[\w-]+", name) or not re.fullmatch(r"pass|refuse [\w-]+", verdict):
        raise ValueError("a header starts `=== ID: pass` or `=== ID: refuse STORE`")
    case = Case(name, topic, store=verdict.partition(" ")[2] or None)
    for other in others:
        word, _, value = other.partition(" ")
        if other in FLAGS:
            case.flags.add(other)
        elif word == "warns":
            case.warnings.add(value)
        elif word == "to":
            case.destination = value
        else:
            raise ValueError(f"unknown expectation {other!r}")
    return case


def read_file(case: Case, name: str, text: str) -> None:
    lines = text.rstrip("\n").split("\n")
    case.places |= {f"{name}:{number}" for number, line in enumerate(lines, 1) if MARK.search(line)}
    case.files[name] = "".join(MARK.sub("", line) + "\n" for line in lines)


def read_case(block: str, topic: str) -> Case:
    header, _, body = block.partition("\n")
    case = read_header(header, topic)
    command, *files = re.split(r"^--- (\S+)\n", body, flags=re.MULTILINE)
    case.command = command.rstrip("\n")
    for name, text in zip(files[::2], files[1::2]):
        read_file(case, name, text)
    if bool(case.command) == bool(case.files):
        raise ValueError("a case has either a command or files")
    if case.files and bool(case.store) != bool(case.places):
        raise ValueError("a refusal, and only a refusal, marks a line with `<==`")
    return case


def read_cases(path: Path) -> list[Case]:
    text = re.sub(r"^###( .*)?\n", "", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    cases = []
    for block in re.split(r"^=== ", text, flags=re.MULTILINE)[1:]:
        try:
            cases.append(read_case(block, path.stem))
        except ValueError as error:
            raise ValueError(f"{path}: {block.splitlines()[0]}: {error}") from None
    return cases


def load(folder: str) -> list[Case]:
    """The folder's cases, or those whose TOPIC/ID matches the pattern in TAMA_TEST_CASES."""
    cases = [case for path in sorted((CASES / folder).glob("*.txt")) for case in read_cases(path)]
    if repeated := [name for name, count in Counter(case.id for case in cases).items() if count > 1]:
        raise ValueError(f"{CASES / folder}: more than one case is called {', '.join(repeated)}")
    return [case for case in cases if re.search(os.environ.get("TAMA_TEST_CASES", ""), f"{case.topic}/{case.id}")]


def check_scan(test: TestCase, case: Case, findings: list[dict[str, Any]], warnings: list[dict[str, Any]]) -> None:
    """Asserts that what a scan said of a case is what its header expects."""
    found = [f"{finding['file']}:{finding['line']}: {finding['store']}" for finding in findings]
    if case.store:
        test.assertIn(case.store, [finding["store"] for finding in findings], case.command)
    else:
        test.assertEqual(found, [], case.command)
    if case.destination:
        test.assertIn(case.destination, [finding["destination"] for finding in findings], case.command)
    kinds = {warning["kind"] for warning in warnings}
    test.assertEqual(case.warnings - kinds, set(), f"warnings are {warnings}")
    if "no warnings" in case.flags:
        test.assertEqual(warnings, [], case.command)


def for_oracle(case: Case) -> str:
    basis = "executed" if "executed" in case.flags else "model-labelled"
    label = {"expect": "refuse", "store": case.store} if case.store else {"expect": "pass"}
    return json.dumps({"id": case.id, "command": case.command, "basis": basis, **label})


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        print(*map(for_oracle, read_cases(Path(argument))), sep="\n")
