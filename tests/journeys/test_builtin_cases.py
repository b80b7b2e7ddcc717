"""The built-in judge on the commands of tests/cases/builtin, with no model and with one behind it."""

import sys

from .services import EXTERNAL, KEYCHAIN, JudgedJourney
from .support import ROOT

sys.path.append(str(ROOT / "tests/tools"))
from acceptance.checkouts import build_checkouts  # noqa: E402

PATCH = "--- a/{0}\n+++ b/{0}\n@@ -1 +1 @@\n-text\n+x\n"
PATCHES = {
    "out/fix.patch": PATCH.format("src/main.js"),
    "out/dependency.patch": PATCH.format("node_modules/left-pad/index.js"),
}


def read_cases(name):
    """Gives (verdict, folder, is_unsure, command) for each; tests/cases/README.md has the format."""
    cases = []
    for line in (ROOT / f"tests/cases/builtin/{name}.txt").read_text().splitlines():
        if line.startswith("=== "):
            verdict, _, folder = line[4:].partition(":")[0].partition(" in ")
        elif line.startswith("    "):
            cases[-1][3] += "\n" + line[4:]
        elif line and not line.startswith("#"):
            cases.append([verdict, folder or "project", line.startswith("? "), line.removeprefix("? ")])
    return cases


class Cases(JudgedJourney):
    def setUp(self):
        super().setUp()
        build_checkouts(self.home)
        self.write(PATCHES | {f"many/f{number}.txt": "" for number in range(120)})
        self.unset(*self.github.env())
        self.model = {"url": self.env.pop("TAMA_JUDGE_URL"), "model": self.env.pop("TAMA_JUDGE_MODEL")}

    def check(self, gate, name):
        cases = read_cases(name)
        self.assertGreater(len(cases), 100)
        for judge in ({"kind": "builtin"}, self.model | {"ask": "unsure"}):
            self.configure(judge=judge, github={"account": "dev"})
            for verdict, folder, is_unsure, command in cases:
                with self.subTest(command, judge=judge):
                    self.judge.verdict, self.judge.requests = verdict, []
                    done = self.shell(gate, command, cwd=self.home / folder)
                    self.assert_refused(done, f"{gate}: BLOCKED") if verdict == "refuse" else self.assert_passed(done)
                    self.assertLessEqual(len(self.judge.requests), int(is_unsure and "ask" in judge))

    def test_external_source(self):
        self.check(EXTERNAL, "external")

    def test_keychain_prompts(self):
        self.check(KEYCHAIN, "keychain")
