"""tests/cases/source: small projects that copy a store, or only seem to."""

import json

from . import idioms
from .support import Journey

CASES = idioms.load("source")


def places_of(finding):
    """The lines of the finding's statement, and that of the copy which ends its trace."""
    last = finding["trace"][-1]
    lines = range(finding["line"], finding["end_line"] + 1)
    return {f"{finding['file']}:{line}" for line in lines} | {f"{last['file']}:{last['line']}"}


class Idioms(Journey):
    def check(self, case, ending):
        root = self.project / case.id
        self.write({name: text.replace("\n", ending) for name, text in case.files.items()}, root)
        done = self.tama("scan", "--format", "json", ".", cwd=root)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        report = json.loads(done.stdout)
        self.assertEqual(done.returncode, int(bool(report["findings"])))
        idioms.check_scan(self, case, report["findings"], report.get("warnings", []))
        found = {place for each in report["findings"] if each["store"] == case.store for place in places_of(each)}
        self.assertEqual(case.places - found, set(), f"findings are at {sorted(found)}")

    def check_all(self, ending):
        for case in CASES:
            with self.subTest(f"{case.topic}/{case.id}"):
                self.check(case, ending)

    def test_with_line_feeds(self):
        self.check_all("\n")

    def test_with_carriage_returns(self):
        self.check_all("\r\n")
