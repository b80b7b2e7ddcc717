"""Warnings in the reports, and the auditor's view of what is excused."""

import json

from .scanning import COPY, ScanJourney

UNSAFE = "ln -s ~/.claude/.credentials.json out/\n"


class Warnings(ScanJourney):
    def test_every_format_has_a_warning_at_a_lower_level(self):
        self.write({"a.sh": UNSAFE})
        marks = {
            "text": "a.sh:1:1: warning (unsafe-link): Claude Code's sign-in is linked",
            "json": '"kind": "unsafe-link"',
            "sarif": '"ruleId": "unsafe-link",\n          "ruleIndex": 3,\n          "level": "warning"',
            "github": "::warning file=a.sh,line=1,",
            "gitlab": '"severity": "minor"',
            "refusal": "block-credential-copies: warning (unsafe-link): a.sh: ",
        }
        for name, mark in marks.items():
            with self.subTest(name):
                done = self.tama("scan", "--format", name)
                self.assertEqual(done.returncode, 0)
                self.assertIn(mark, done.stdout)
                self.assertIn("Link the whole folder ~/.claude", done.stdout)
                self.assertNotIn("No findings", done.stdout)
                self.assertEqual(self.tama("scan", "--strict", "--format", name).returncode, 1)

    def test_the_count_has_both(self):
        self.write({"a.sh": UNSAFE})
        self.assertEqual(self.tama("scan", "--output", "r.txt").stderr, "1 warning in 1 file.\n")
        self.write({"b.sh": "scp ~/.codex/auth.json host:\n"})
        self.assertEqual(self.tama("scan", "--output", "r.txt").stderr, "1 finding and 1 warning in 2 files.\n")

    def test_a_marker_allows_a_warning(self):
        self.write({"a.sh": "# tama:allow never refreshed\n" + UNSAFE})
        report = self.report("--strict", status=0)
        self.assertEqual((report["warnings"], report["stats"]["allowed"]), ([], 1))

    def test_a_baseline_accepts_a_warning_and_no_copy_in_its_place(self):
        self.write({"a.sh": UNSAFE})
        self.report("--strict", "--write-baseline", "known.json", status=0)
        self.assertEqual(self.report("--strict", "--baseline", "known.json", status=0)["stats"]["known"], 1)
        self.write({"a.sh": UNSAFE.replace("ln -s", "cp")})
        self.assertEqual(len(self.report("--baseline", "known.json", status=1)["stats"]["stale"]), 1)

    def test_the_first_releases_fingerprint_still_matches(self):
        self.write({"a.sh": COPY})
        self.assertEqual(self.findings()[0]["fingerprint"], "312b4c2baa6f43ff8990973224cce63a")


class Audit(ScanJourney):
    def setUp(self):
        super().setUp()
        self.write({"old.sh": COPY})
        self.tama("scan", "--write-baseline", "known.json")
        settings = {"version": 1, "exclude": ["vendor/"], "baseline": "known.json"}
        self.write({".tama.json": json.dumps(settings), "vendor/a/b.sh": COPY, "vendor/c.py": ""})
        self.write({"meant.sh": "# tama:allow a made-up token\n" + COPY})

    def test_it_lists_each_excused_finding_with_its_reason(self):
        self.assertEqual(self.findings(), [])
        self.assertEqual(
            {finding["file"]: finding["excused"] for finding in self.findings("--audit")},
            {
                "meant.sh": {"by": "tama:allow", "reason": "a made-up token"},
                "old.sh": {"by": "baseline", "reason": "known.json"},
                "vendor/a/b.sh": {"by": "exclude", "reason": "vendor"},
            },
        )
        for name in ("text", "sarif", "github", "gitlab"):
            said = self.tama("scan", "--audit", "--format", name).stdout
            self.assertIn("(excused by tama:allow: a made-up token)", said)

    def test_the_auditors_own_excludes_hold(self):
        self.assertEqual(self.files("--audit", "--exclude", "vendor"), ["meant.sh", "old.sh"])
