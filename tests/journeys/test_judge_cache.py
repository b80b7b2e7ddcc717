"""The caches: what they spare, and that no damage or crowd makes them lie."""

import json
import os
import random
import shutil
import signal
import subprocess
import time

from .services import EXTERNAL, KEYCHAIN, SENTENCE, JudgedJourney
from .support import TAMA


class Caches(JudgedJourney):
    def setUp(self):
        super().setUp()
        self.checkout("project", origin="git@github.com:dev/project.git")
        self.judge.verdict = lambda question: "refuse" if "login" in question["command"] else "pass"

    def cache_files(self):
        return list(self.home.glob(".cache/tama/*/*.json"))

    def assert_right_verdicts(self):
        self.assert_passed(self.hook("Bash", {"command": "git status"}, EXTERNAL, KEYCHAIN))
        self.assert_refused(self.hook("Bash", {"command": "acme login"}, EXTERNAL, KEYCHAIN), "reason: ")

    def test_a_verdict_is_kept_for_its_model_and_question(self):
        self.judge.models.append("larger")
        for _ in range(2):
            self.assert_right_verdicts()
        self.assertEqual(len(self.judge.requests), 2)
        self.env["TAMA_JUDGE_MODEL"] = "larger"
        self.assert_right_verdicts()
        self.assertEqual(len(self.judge.requests), 4)

    def test_a_warm_call_makes_no_request_and_starts_no_child(self):
        """A copy of tama that has no helper beside it, and a `git` that tells, can still answer."""
        gates = ("block-credential-copies", EXTERNAL, KEYCHAIN)
        payload = json.dumps({"cwd": str(self.project), "tool_name": "Bash", "tool_input": {"command": "git status"}})
        self.assert_passed(self.tama("hook", *gates, stdin=payload))
        self.judge.requests, self.github.requests = [], []
        self.program("git", 'open(os.path.expanduser("~/git-ran"), "w")')
        alone = shutil.copy(TAMA, self.home / "bin")
        self.assert_passed(self.run_program(alone, "hook", *gates, stdin=payload))
        self.assertEqual((self.judge.requests, self.github.requests), ([], []))
        self.assertFalse((self.home / "git-ran").exists())

        strace, log = shutil.which("strace"), self.home / "calls"
        if strace and self.run_program(strace, "-o", log, "true").returncode == 0:
            how = {"stdin": payload, "env": {"ASAN_OPTIONS": "detect_leaks=0"}}
            self.assert_passed(self.run_program(strace, "-o", log, TAMA, "hook", *gates, **how))
            calls = {line.split("(")[0] for line in log.read_text().splitlines()}
            self.assertEqual(calls & {"fork", "vfork", "clone", "clone3", "socket", "socketpair", "rename"}, set())

    def test_a_damaged_cache_is_rebuilt(self):
        self.assert_right_verdicts()
        for damage in (
            lambda text: "",
            lambda text: text[: len(text) // 2],
            lambda text: "\0" * len(text),
            lambda text: "[1]",
            lambda text: json.dumps({"version": 1, "entries": dict.fromkeys(json.loads(text)["entries"], 7)}),
        ):
            for path in self.cache_files():
                path.write_text(damage(path.read_text()))
            self.assert_right_verdicts()
            self.judge.requests, self.github.requests = [], []
            self.assert_right_verdicts()
            self.assertEqual((self.judge.requests, self.github.requests), ([], []))

    def test_a_cache_that_cannot_be_written_costs_only_time(self):
        self.write({".cache": "a file", ".local": "a file"}, self.home)
        self.assert_right_verdicts()

    def start(self, command):
        payload = self.home / f"{command}.json"
        if not payload.exists():
            call = {"cwd": str(self.project), "tool_name": "Bash", "tool_input": {"command": command}}
            payload.write_text(json.dumps(call))
        with payload.open() as stdin:
            argv = [TAMA, "hook", EXTERNAL, KEYCHAIN]
            return subprocess.Popen(argv, stdin=stdin, stderr=subprocess.PIPE, env=self.env, text=True)

    def test_a_crowd_of_hooks_with_some_killed(self):
        """Either gate may refuse: where the crowd makes git late, the checkout counts as external."""
        chance = random.Random(6)
        commands = [f"tool{index % 12} {'login' if index % 2 else 'list'}" for index in range(64)]
        hooks = [self.start(command) for command in commands]
        for victim in chance.sample(hooks, 20):
            time.sleep(chance.random() * 0.03)
            victim.kill()
        for command, hook in zip(commands, hooks):
            said = hook.communicate()[1]
            if hook.returncode != -signal.SIGKILL:
                expected = (2, True) if "login" in command else (0, False)
                self.assertEqual((hook.returncode, SENTENCE in said), expected, said)
        for path in self.cache_files():
            self.assertEqual(json.loads(path.read_text())["version"], 1)
        for command in set(commands):
            self.assertEqual(self.shell(KEYCHAIN, command).returncode, 2 if "login" in command else 0)

    def test_the_draft_of_a_killed_writer_is_cleared_away(self):
        self.write({".cache/tama/verdicts/abc.json.XXXXXX": "{"}, self.home)
        draft = self.home / ".cache/tama/verdicts/abc.json.XXXXXX"
        os.utime(draft, (0, 0))
        self.assert_right_verdicts()
        self.assertFalse(draft.exists())
