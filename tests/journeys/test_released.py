"""What users stored with a released tama still opens.

tests/released/VERSION is a home as that version left it, after `install` for every target, `scan --write-baseline` and
one refusal. A name's leading dot is written "dot." and each file ends in ".txt", so that no tool takes it for its own.
"""

import json

from .support import ROOT, TAMA, Journey

HARNESSES = ["claude", "codex", "omp", "gemini", "opencode", "copilot", "cursor"]
GATES = ["block-credential-copies", "block-external-source-edits", "block-keychain-prompt-commands"]


class Version010(Journey):
    def setUp(self):
        super().setUp()
        self.git("init", "-q")
        saved = ROOT / "tests/released/0.1.0"
        self.files = {
            str(path.relative_to(saved).with_suffix("")).replace("dot.", "."):
            path.read_text().replace("@TAMA@", str(TAMA)).replace("@HOME@", str(self.home))
            for path in saved.rglob("*.txt")
        }
        self.write(self.files, self.home)
        for name, text in self.files.items():
            (self.home / name).chmod(0o700 if text.startswith("#!") else 0o600)

    def succeeds(self, *args):
        done = self.tama(*args)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_the_baseline_the_projects_settings_and_the_users_stores(self):
        stats = json.loads(self.succeeds("scan", "--format", "json"))["stats"]
        self.assertEqual((stats["known"], stats["stale"]), (9, []))
        self.write({"accepted.json": '{"version": 1, "findings": []}'})
        stores = {finding["store"] for finding in self.findings()}
        self.assertEqual(stores, {"codex", "claude", "gemini", "acme", "zeta"})

    def test_a_store_file_with_every_key_and_kind_of_rule(self):
        self.assertIn("Use ACME_KEY.", self.succeeds("stores", "--stores", self.home / "every-key.json"))

    def test_the_registry_and_the_config(self):
        self.assertEqual([line.split()[0] for line in self.succeeds("hooks", "list").splitlines()], GATES)
        # That judge refuses all that it is asked, and was set up to be asked everything.
        self.assertIn("A stand-in.", self.hook("Bash", {"command": "ls"}).stderr)
        for owner, status in (("dev", 0), ("acme", 0), ("other", 2)):
            self.git("config", "remote.origin.url", f"https://github.com/{owner}/project.git")
            self.assertEqual(self.hook("Write", {"file_path": "a.txt", "content": ""}).returncode, status, owner)

    def test_the_log_is_read_and_added_to(self):
        self.hook("Bash", {"command": "cp ~/.acme/session.json out/"}, GATES[0])
        old, new = map(json.loads, self.succeeds("log", "--json").splitlines())
        self.assertEqual(old | json.loads(self.files[".local/state/tama/refusals.jsonl"]), old)
        self.assertIn("acme", json.dumps(new))
        self.assertIn("cp ~/.codex/auth.json out/", self.succeeds("log"))

    def test_the_hook_entries_guard_as_they_are(self):
        for target in {*HARNESSES, "git"} - {"codex"}:
            with self.subTest(target):
                self.assertIn("refused a copy", self.tama("doctor", target).stdout)
        # doctor does not try a hook that Codex has yet to approve.
        command = json.loads(self.files[".codex/hooks.json"])["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
        call = {"cwd": str(self.project), "tool_name": "Bash", "tool_input": {"command": "cp ~/.codex/auth.json out"}}
        self.assertIn("BLOCKED", self.run_program("sh", "-c", command, stdin=json.dumps(call)).stderr)

    def test_installing_again_doubles_no_hook_and_keeps_the_judge(self):
        self.succeeds("install", *HARNESSES, "git")
        for name, text in self.files.items():
            self.assertEqual((self.home / name).read_text().count(str(TAMA)), text.count(str(TAMA)), name)
        name = ".config/tama/config.json"
        self.assertEqual(json.loads((self.home / name).read_text()), json.loads(self.files[name]))

    def test_uninstalling_removes_every_entry(self):
        self.succeeds("uninstall", *HARNESSES, "git")
        self.succeeds("uninstall", "claude", "--project")
        left = [self.home / name for name in self.files if (self.home / name).exists()]
        self.assertEqual([path for path in left if str(TAMA) in path.read_text()], [])
