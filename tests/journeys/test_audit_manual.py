"""Runs the examples of tama-audit(7)."""

import re

from .scanning import ScanJourney
from .support import ROOT

PAGE = (ROOT / "man/tama-audit.7").read_text().replace("\\&", "").replace("\\e", "\\")
EXAMPLES = re.findall(r"^\.Bd -literal.*?\n(.*?)^\.Ed", PAGE, re.MULTILINE | re.DOTALL)
NEXT = "--next--"


class AuditManual(ScanJourney):
    def test_the_commands_print_what_the_page_shows(self):
        transcript = "".join(example for example in EXAMPLES if example.startswith("$ "))
        steps = re.findall(r"^\$ (.*\n(?:>.*\n)*)((?:(?!\$ ).*\n)*)", transcript, re.MULTILINE)
        script = f"echo {NEXT}\n".join(re.sub(r"(?m)^> ?", "", command) for command, _ in steps)
        outputs = self.run_program("sh", "-c", "exec 2>&1\n" + script).stdout.split(NEXT + "\n")
        self.assertEqual(len(outputs), transcript.count("\n$ ") + 1)
        for (command, shown), printed in zip(steps, outputs):
            with self.subTest(command):
                self.assertRegex(printed, "(?s)\\A" + ".*".join(map(re.escape, shown.split("..."))) + "\\Z")

    def test_each_destination_has_a_fix_that_leaves_nothing_to_report(self):
        destinations = []
        for fix in (example for example in EXAMPLES if example.startswith("-")):
            before, after = (line[1:] + "\n" for line in fix.splitlines())
            with self.subTest(before):
                destinations += [found["destination"] for found in self.findings("--stdin-name", "a.sh", stdin=before)]
                self.assertEqual(self.findings("--strict", "--stdin-name", "a.sh", stdin=after), [])
        self.assertEqual(destinations, ["local", "container", "remote", "secret", "archive", "store"])
