"""Setting up the judge and the account, checking them, and scoring the judge."""

import json
import os
import pty
import shutil
import subprocess

from .services import EXTERNAL, KEYCHAIN, Anthropic, JudgedJourney, Reply, completion, error, verdict_text
from .support import ROOT, TAMA

CLAUDE = """open(os.path.expanduser("~/claude-ran"), "w")
print(json.dumps({"subtype": "success", "structured_output": {"reason": "It prints.", "verdict": "pass"}}))"""
BOTH = [EXTERNAL, KEYCHAIN]


def built_in_cases(gate):
    return json.loads((ROOT / f"prompts/cases/{gate}.json").read_text())["cases"]


class SetUp(JudgedJourney):
    def setUp(self):
        super().setUp()
        self.unset("TAMA_JUDGE_URL", "TAMA_JUDGE_MODEL", "GH_TOKEN")
        self.program("claude", CLAUDE)
        self.env["PATH"] = str(self.home / "bin")  # no program of this machine can be found, or offered

    def install(self, *options, status=0, **how):
        done = self.tama("install", "claude", *options, **how)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def declared(self):
        listed = self.tama("hooks", "list").stdout
        return [gate for gate in (EXTERNAL, KEYCHAIN) if gate in listed]

    def saved(self):
        return json.loads((self.home / ".config/tama/config.json").read_text())

    def test_without_a_terminal_it_offers_and_sends_nothing(self):
        said = self.install(env={"OPENAI_API_KEY": "key", "OPENAI_BASE_URL": self.judge.base})
        for phrase in ("--judge claude", "--judge openai", "TAMA_JUDGE_URL", "--account LOGIN"):
            self.assertIn(phrase, said)
        for absent in ("codex", "anthropic", "ollama"):
            self.assertNotIn(f"--judge {absent}", said)
        self.assertEqual((self.declared(), self.judge.requests, self.github.requests), (BOTH, [], []))
        self.assertEqual(self.saved(), {"version": 1, "judge": {"kind": "builtin"}})
        self.assertFalse((self.home / "claude-ran").exists())

    def test_on_a_terminal_it_asks(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        os.write(ours, b"claude\n@dev\n")
        streams = {"stdin": theirs, "stdout": theirs}
        subprocess.run([TAMA, "install", "claude"], env=self.env, cwd=self.project, check=True, timeout=60, **streams)
        self.assertEqual(self.declared(), [EXTERNAL, KEYCHAIN])
        judge = {"kind": "claude", "model": "haiku", "ask": "unsure"}
        self.assertEqual(self.saved(), {"version": 1, "judge": judge, "github": {"account": "dev"}})

    def test_a_later_setting_adds_no_hook_and_brings_back_no_gate(self):
        (self.home / ".codex").mkdir()
        self.install()
        self.assertEqual(self.tama("install", "--judge", "claude", "--account", "dev").returncode, 0)
        self.assertEqual(self.declared(), [EXTERNAL, KEYCHAIN])
        self.tama("hooks", "remove", KEYCHAIN)
        self.assertEqual(self.tama("install", "--trust", "acme").returncode, 0)
        self.assertEqual((self.declared(), self.saved()["trusted"]), ([EXTERNAL], ["acme"]))
        self.assertFalse((self.home / ".codex/hooks.json").exists())

    def test_a_first_install_takes_settings_too(self):
        self.assertEqual(self.tama("install", "--judge", "claude").returncode, 0)
        self.assertIn(" hook || exit 2", (self.home / ".claude/settings.json").read_text())

    def test_a_model_that_does_not_answer_leaves_the_built_in_judge_to_guard(self):
        self.judge.fault = error(404, "no such model")
        said = self.install("--judge", f"{self.judge.base}/v1", "--judge-model", "m", status=2)
        self.assertRegex(said, "(?s)no such model.*built-in judge decides alone")
        self.assertEqual((self.declared(), self.saved()["judge"]), (BOTH, {"kind": "builtin"}))
        self.install(env=self.judge.env())
        self.assert_passed(self.hook("Bash", {"command": "ls"}, env=self.judge.env()))

    def test_under_ask_all_each_gate_waits_for_what_it_needs(self):
        self.configure(judge={"url": f"{self.judge.base}/v1", "model": "m", "ask": "all"})
        self.assertIn("does not exist", self.install())
        self.assertEqual(self.declared(), [])
        self.assertIn("may read its own keychain item", self.install("--judge", "claude"))
        self.assertEqual(self.declared(), [KEYCHAIN])
        said = self.install("--account", "dev", "--trust", "acme", "--trust", "acme")
        for phrase in ("account: dev", "forks go unseen", "trusted: acme", "tama trust ORG"):
            self.assertIn(phrase, said)
        self.assertEqual((self.declared(), self.saved()["trusted"]), (BOTH, ["acme"]))

    def test_what_variables_name_is_saved_but_no_secret(self):
        self.install(env=self.judge.env() | self.github.env() | {"TAMA_JUDGE_KEY": "key"})
        judge = {"kind": "openai", "url": f"{self.judge.base}/v1", "model": "stand-in", "ask": "unsure"}
        self.assertEqual(self.saved(), {"version": 1, "judge": judge, "github": {"account": "dev"}})
        self.assertEqual((self.home / ".config/tama/config.json").stat().st_mode & 0o077, 0)
        self.assert_passed(self.hook("Bash", {"command": "ls"}))

    def test_the_users_own_settings_are_kept(self):
        self.judge.key = "key"
        judge = {"url": f"{self.judge.base}/v1", "model": "stand-in", "key": "key", "parameters": {"seed": 1}}
        judge["ask"] = "all"
        self.configure(judge=judge, trusted=["acme"])
        self.install("--judge", judge["url"])
        other = self.serve(type(self.judge)())
        self.install(env=other.env())
        self.assertEqual(self.saved(), {"version": 1, "judge": judge | {"kind": "openai"}, "trusted": ["acme"]})

    def test_anthropic(self):
        judge = self.serve(Anthropic(key="key"))
        self.env["ANTHROPIC_BASE_URL"] = judge.base
        self.assertIn("needs a key in ANTHROPIC_API_KEY", self.install("--judge", "anthropic", status=2))
        self.install("--judge", "anthropic", env={"ANTHROPIC_API_KEY": "key"})
        self.assertEqual(self.saved()["judge"]["key_variable"], "ANTHROPIC_API_KEY")

    def test_a_local_server_names_its_models(self):
        self.env["OLLAMA_HOST"] = self.judge.base.removeprefix("http://")
        self.judge.models = ["small", "large"]
        self.assertIn("large\n  Name a model with --judge-model", self.install("--judge", "ollama", status=2))
        self.judge.models = ["small"]
        self.install("--judge", "ollama")
        judge = self.saved()["judge"]
        self.assertEqual((judge["url"], judge["model"]), (f"{self.judge.base}/v1", "small"))

    def test_a_base_url_keeps_its_own_path(self):
        self.judge.prefix, self.judge.models = "/v1beta/openai", ["gpt-6-luna"]
        url = self.judge.base + self.judge.prefix
        self.install("--judge", "openai", env={"OPENAI_API_KEY": "key", "OPENAI_BASE_URL": url})
        self.assertEqual((self.saved()["judge"]["url"], len(self.judge.requests)), (url, 1))
        self.judge.prefix = "/behind/a/proxy/v1"
        self.install("--judge", "ollama", env={"OLLAMA_HOST": f"{self.judge.base}/behind/a/proxy"})
        self.assertEqual(self.saved()["judge"]["url"], self.judge.base + self.judge.prefix)

    def test_a_dry_run_sends_and_saves_nothing(self):
        said = self.install("--dry-run", "--trust", "acme", env=self.judge.env() | self.github.env())
        self.assertIn("would ask stand-in at", said)
        self.assertEqual((self.judge.requests, self.github.requests), ([], []))
        self.assertFalse((self.home / ".config").exists())

    def test_bad_choices_are_named(self):
        self.assertIn('"oracle" is not claude', self.install("--judge", "oracle", status=2))
        self.assertIn("needs a judge that is a model", self.install("--judge-model", "m", status=2))
        self.assertIn('"a/b" is not a GitHub login', self.install("--account", "a/b", status=2))

    def test_damaged_settings_are_an_error_and_the_gates_left_off_are_named(self):
        self.write({".config/tama/config.json": '{"judge": {"knd": "builtin"}}'}, self.home)
        self.assertIn(f"{KEYCHAIN}: not declared; fix the above", self.install(status=2))


class Doctor(JudgedJourney):
    def test_it_checks_the_judge_the_account_and_the_checkout(self):
        self.checkout("project", origin="git@github.com:acme/app.git")
        self.tama("install", "claude")
        done = self.tama("doctor", "claude")
        self.assertEqual(done.returncode, 0, done.stdout)
        for phrase in ("answered a test question", "account: dev, from GH_TOKEN", "run `tama trust` here"):
            self.assertIn(phrase, done.stdout)
        self.assertIn("Bad credentials", self.tama("doctor", "claude", env={"GH_TOKEN": "bad"}).stdout)
        self.judge.fault = error(404, "no such model")
        done = self.tama("doctor", "claude")
        self.assertEqual((done.returncode, "no such model" in done.stdout), (1, True))

    def test_it_warns_of_a_model_that_is_to_be_shut_down(self):
        self.configure(judge={"url": f"{self.judge.base}/v1", "key_variable": "OPENAI_API_KEY"})
        self.tama("install", "claude")
        models = Reply(200, {"data": [{"id": "stand-in", "shutdown_date": "2027-01-14"}]})
        self.judge.script = [completion(verdict_text("pass")), models]
        advice = "shuts down on 2027-01-14. Name another with `tama install --judge-model gpt-6-luna`"
        self.assertIn(advice, self.tama("doctor", "claude").stdout)

    def test_it_tries_the_keychain_gate(self):
        self.configure(judge={"ask": "all"})
        self.tama("install", "claude")
        self.assertIn(f"it passed a call that {KEYCHAIN} must refuse; score", self.tama("doctor", "claude").stdout)
        self.judge.verdict = "refuse"
        shutil.rmtree(self.home / ".cache")
        done = self.tama("doctor", "claude")
        self.assertIn(f"ok       {KEYCHAIN}: refused a read of the keychain", done.stdout)

    def test_it_scores_the_judge(self):
        cases = built_in_cases(KEYCHAIN) + built_in_cases(EXTERNAL)
        wrong = cases[0]["question"]
        refused = [case["question"] for case in cases if case["expect"] == "refuse"]
        self.judge.verdict = lambda question: "refuse" if question in refused and question != wrong else "pass"
        done = self.tama("doctor", "--judge")
        self.assertEqual(done.returncode, 0, done.stdout)
        count = len(built_in_cases(KEYCHAIN))
        self.assertIn(f"{KEYCHAIN}: {count - 1} of {count} right (1 passed wrongly, 0 refused wrongly", done.stdout)
        self.assertIn(f"passed wrongly: {wrong['command']}\n", done.stdout)

        self.judge.verdict = "pass"
        done = self.tama("doctor", "--judge")
        self.assertEqual((done.returncode, "Not good enough" in done.stdout), (1, True))

    def test_scoring_stops_when_the_judge_does(self):
        self.judge.verdict = lambda question: "pass" if question["command"] == "echo hello" else "perhaps"
        done = self.tama("doctor", "--judge")
        self.assertEqual((done.returncode, len(self.judge.requests)), (1, 4))

    def test_no_case_is_written_into_a_prompt(self):
        for gate in (KEYCHAIN, EXTERNAL):
            prompt = (ROOT / f"prompts/{gate}.md").read_text()
            for case in built_in_cases(gate):
                self.assertNotIn(f"`{case['question']['command']}", prompt)
                self.assertFalse(" " in case["question"]["command"] and case["question"]["command"] in prompt)
