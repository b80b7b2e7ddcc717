"""tests/cases/shell, as live commands and as scripts."""

import json
from collections import defaultdict
from pathlib import Path

from . import idioms
from .support import Journey

CASES = idioms.load("shell")


def by_case(entries):
    grouped = defaultdict(list)
    for entry in entries:
        grouped[Path(entry["file"]).stem].append(entry)
    return grouped


class Idioms(Journey):
    def test_live_commands(self):
        for folder in (".codex/prompts", ".claude/skills", "project/out"):
            (self.home / folder).mkdir(parents=True)
        for case in CASES:
            if "script only" in case.flags:
                continue
            with self.subTest(f"{case.topic}/{case.id}"):
                done = self.hook("Bash", {"command": case.command}, "block-credential-copies")
                self.assertEqual(done.returncode, 2 if case.store or "lost" in case.warnings else 0, case.command)
                if case.store:
                    self.assertIn("BLOCKED", done.stderr, case.command)

    def test_scripts_with_either_line_ending(self):
        cases = [case for case in CASES if "live only" not in case.flags]
        for ending in ("\n", "\r\n"):
            self.write({f"{case.id}.sh": (case.command + "\n").replace("\n", ending) for case in cases})
            done = self.tama("scan", "--format", "json", ".")
            self.assertIn(done.returncode, (0, 1), done.stderr)
            report = json.loads(done.stdout)
            findings, warnings = by_case(report["findings"]), by_case(report.get("warnings", []))
            for case in cases:
                with self.subTest(f"{case.topic}/{case.id}", ending=ending):
                    idioms.check_scan(self, case, findings[case.id], warnings[case.id])
