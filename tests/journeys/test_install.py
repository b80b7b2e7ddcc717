"""tama install, uninstall and doctor, on the settings of harnesses that are not really there."""

import json
import os
import resource
import shutil
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor

from .calls import COPIES, SHELL_COPY, HookJourney, codex_approval, payload
from .services import EXTERNAL, KEYCHAIN, Judge
from .support import TAMA

FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "omp": ".omp/agent/extensions/tama.ts",
    "gemini": ".gemini/settings.json",
    "opencode": ".config/opencode/plugins/tama.ts",
    "copilot": ".copilot/hooks/tama.json",
    "cursor": ".cursor/hooks.json",
    "grok": ".grok/hooks/tama.json",
}
OWN_FILES = [".config/tama/registry.json", ".config/tama/config.json"]
THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "lint --all"}]}
SETTINGS = {"zebra": 1, "hooks": {"Stop": [THEIRS], "PreToolUse": [THEIRS]}, "apple": "é \"}"}


class Setup(HookJourney):
    def setUp(self):
        super().setUp()
        # Harnesses are also found on PATH, so this one holds none of the machine's.
        self.bin = self.home / "bin"
        self.bin.mkdir()
        (self.bin / "git").symlink_to(shutil.which("git"))
        self.env["PATH"] = str(self.bin)
        self.settings = self.home / FILES["claude"]

    def ok(self, *args, **how):
        done = self.tama(*args, **how)
        self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
        return done.stdout

    def files(self):
        paths = [path for path in self.home.rglob("*") if path.is_file() and self.bin not in path.parents]
        return {str(path.relative_to(self.home)): path.read_bytes() for path in paths}

    def groups(self):
        return json.loads(self.settings.read_bytes())["hooks"]["PreToolUse"]

    def install_a_copy(self, *args):
        program = self.home / "it's here/tama"
        program.parent.mkdir()
        shutil.copy(TAMA, program)
        self.assertEqual(self.run_program(program, "install", *args).returncode, 0)
        return program


class Install(Setup):
    def test_guards_the_harnesses_that_are_present_and_no_others(self):
        (self.home / ".claude").mkdir()
        (self.bin / "codex").symlink_to(shutil.which("false"))
        said = self.ok("install")
        self.assertCountEqual(self.files(), [FILES["claude"], FILES["codex"], *OWN_FILES])
        self.assertIn("Codex skips the hook until you approve it", said)
        command = self.groups()[0]["hooks"][0]["command"]
        call = payload("claude", "Bash", {"command": SHELL_COPY}, self.project)
        self.assert_blocked(self.run_program("/bin/sh", "-c", command, stdin=call))

    def test_finding_no_harness_is_an_error(self):
        self.assert_refused(self.tama("install"), "tama install: found no harness")
        self.assert_refused(self.tama("install", "clod"), 'tama install: "clod" is not one of')

    def test_another_programs_hook_is_not_taken_for_ours(self):
        theirs = [{"hooks": [{"type": "command", "command": f"{name} hook"}]} for name in ("tamarin", "tama-lint")]
        self.write({FILES["claude"]: json.dumps({"hooks": {"PreToolUse": theirs}})}, self.home)
        self.ok("install", "claude")
        self.assertEqual((self.groups()[:2], len(self.groups())), (theirs, 3))
        self.ok("uninstall")
        self.assertEqual(self.groups(), theirs)

    def test_a_renamed_program_knows_its_own_hook(self):
        program = shutil.copy(TAMA, self.home / "guard")
        for _ in range(2):
            self.assertEqual(self.run_program(program, "install", "claude").returncode, 0)
        self.assertEqual(len(self.groups()), 1)

    def test_a_file_gets_the_version_that_its_harness_expects(self):
        self.write({FILES["cursor"]: '{"hooks": {"stop": []}}'}, self.home)
        self.ok("install", "cursor")
        settings = json.loads((self.home / FILES["cursor"]).read_text())
        self.assertEqual((settings["version"], list(settings["hooks"])), (1, ["stop", "preToolUse"]))

    def test_git_takes_no_judge(self):
        self.assert_refused(self.tama("install", "git", "--judge", "claude"), "tama install: git's hook uses no judge")

    def test_twice_is_once_and_uninstall_undoes_it(self):
        self.ok("install", *FILES)
        once = self.files()
        self.assertCountEqual(once, [*FILES.values(), *OWN_FILES])
        self.assertEqual(self.ok("install").count("the hook is already in"), len(FILES))
        self.assertEqual(self.files(), once)
        self.ok("uninstall", "cursor")
        self.assertCountEqual(once.keys() - self.files(), [FILES["cursor"]])
        self.ok("uninstall")
        self.assertCountEqual(self.files(), OWN_FILES)
        self.assertIn("no hook to remove", self.ok("uninstall"))

    def test_a_dry_run_shows_the_entry_and_changes_nothing(self):
        said = self.ok("install", "--dry-run", "claude", "omp")
        self.assertIn(f'"command": "{TAMA} hook || exit 2"', said)
        self.assertEqual(self.files(), {})
        self.ok("install", "claude")
        before = self.files()
        self.assertIn("would remove the hook from ~/.claude/settings.json", self.ok("uninstall", "--dry-run"))
        self.assertEqual(self.files(), before)

    def test_all_else_is_kept_to_the_byte(self):
        pretty = json.dumps(SETTINGS, indent=2, ensure_ascii=False)
        for name, text in {
            "pretty": pretty + "\n", "one line": json.dumps(SETTINGS), "tabs": json.dumps(SETTINGS, indent="\t"),
            "bom and crlf": "\ufeff" + pretty.replace("\n", "\r\n"),
            "other events": json.dumps({"hooks": {"Stop": [THEIRS]}}, indent=4),
            "no hooks": '{\n  "id": 12345678901234567890, "ratio": 1.0,\n  "list": [ "\\u00e9\\/", [] ]\n}\n',
        }.items():
            with self.subTest(name):
                self.write({FILES["claude"]: text}, self.home)
                self.settings.chmod(0o640)
                self.ok("install", "claude")
                expected, installed = json.loads(text.encode()), self.settings.read_bytes()
                expected.setdefault("hooks", {}).setdefault("PreToolUse", []).append(self.groups()[-1])
                self.assertEqual(json.dumps(json.loads(installed)), json.dumps(expected))
                self.assertEqual(installed.count(b"\r"), installed.count(b"\n") if "\r" in text else 0)
                self.ok("uninstall", "claude")
                self.assertEqual((self.settings.read_bytes(), self.settings.stat().st_mode), (text.encode(), 0o100640))

    def test_the_entry_follows_the_files_layout(self):
        self.write({FILES["claude"]: json.dumps(SETTINGS, indent=4)}, self.home)
        self.ok("install", "claude")
        self.assertEqual(self.settings.read_text(), json.dumps(json.loads(self.settings.read_text()), indent=4))

    def test_geminis_comments_are_kept(self):
        settings = self.home / FILES["gemini"]
        for text in ('// mine\n{\n  /* "}", */ "url": "http://x" // why\n}\n', "{\n  // nothing yet\n}\n"):
            self.write({FILES["gemini"]: text}, self.home)
            self.ok("install", "gemini")
            self.ok("doctor")
            self.ok("uninstall")
            self.assertEqual(settings.read_text(), text)

    def test_a_link_stays_a_link(self):
        self.write({"dotfiles/claude.json": "{}\n", ".claude/x": ""}, self.home)
        self.settings.symlink_to("../dotfiles/claude.json")
        self.ok("install", "claude")
        self.assertIn("hook || exit 2", (self.home / "dotfiles/claude.json").read_text())
        self.ok("uninstall", "claude")
        self.assertEqual((self.settings.is_symlink(), self.settings.read_text()), (True, "{}\n"))

    def test_what_cannot_be_understood_is_left_alone_and_the_rest_is_done(self):
        for harness, text, cause in [
            ("claude", '{"a": 1,}', "not valid JSON at line 1"), ("claude", "[]", "not a JSON object"),
            ("claude", '{"hooks": []}', "is not an object"), ("gemini", '{"hooks": {"BeforeTool": 1}}', "not a list"),
            ("omp", "export default () => {}", "was not written by tama"),
        ]:
            with self.subTest(text):
                self.write({FILES[harness]: text}, self.home)
                for command, guarded in (("install", True), ("uninstall", False)):
                    done = self.tama(command, harness, "cursor")
                    self.assert_refused(done, f"tama {command}: ", [cause, FILES[harness], "left as it was"])
                    self.assertEqual(self.files()[FILES[harness]], text.encode())
                    self.assertEqual(FILES["cursor"] in self.files(), guarded)

    def test_a_full_disk_damages_nothing(self):
        self.write({FILES["claude"]: json.dumps(SETTINGS)}, self.home)
        self.ok("install", "cursor")
        before = self.files()
        done = self.tama("install", "claude", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64)))
        self.assert_refused(done, f"tama install: cannot write {self.settings}")
        self.assertEqual(self.files(), before)

    def test_a_closed_pipe_stops_nothing_halfway(self):
        reader, writer = os.pipe()
        os.close(reader)
        done = subprocess.run([TAMA, "install", *FILES], env=self.env, stdout=writer, stderr=subprocess.PIPE, text=True)
        os.close(writer)
        self.assert_refused(done, "tama: cannot write the output")
        self.assertLessEqual(set(FILES.values()), set(self.files()))

    def test_a_moved_program_blocks_until_the_entry_is_updated_in_its_place(self):
        self.install_a_copy("claude").unlink()
        [ours] = self.groups()
        gone = self.run_program("/bin/sh", "-c", ours["hooks"][0]["command"])
        self.assertEqual((gone.returncode, "tama" in gone.stderr), (2, True))
        self.settings.write_text(json.dumps({"hooks": {"PreToolUse": [ours, THEIRS]}}))
        self.assertIn("updated the hook", self.ok("install", "claude"))
        self.assertEqual([group["hooks"][0]["command"] for group in self.groups()],
                         [f"{TAMA} hook || exit 2", "lint --all"])

    def test_a_hook_that_shares_a_group_is_changed_alone(self):
        named = {"type": "command", "command": f"tama hook {COPIES}"}
        group = {"matcher": "Bash", "hooks": [{"type": "command", "command": "tama hook"}, named]}
        self.write({FILES["claude"]: json.dumps({"hooks": {"PreToolUse": [group]}})}, self.home)
        self.ok("install", "claude")
        self.assertIn("Write", self.groups()[-1]["matcher"])
        self.ok("uninstall", "claude")
        self.assertEqual(self.groups(), [{"matcher": "Bash", "hooks": [named]}])

    def test_the_name_on_path_is_preferred_since_it_outlasts_upgrades(self):
        (self.bin / "tama").symlink_to(TAMA)
        self.ok("install", "claude")
        self.assertEqual(self.groups()[0]["hooks"][0]["command"], f"{self.bin}/tama hook || exit 2")

    def test_variables_and_profiles_move_the_files(self):
        self.write({"a/x": "", "b/x": "", ".omp/profiles/work/agent/x": ""}, self.home)
        self.ok("install", env={"CLAUDE_CONFIG_DIR": f"{self.home}/a", "CODEX_HOME": f"{self.home}/b/"})
        expected = {"a/settings.json", "b/hooks.json", FILES["omp"], ".omp/profiles/work/agent/extensions/tama.ts"}
        self.assertLessEqual(expected, set(self.files()))

    def test_a_projects_files_stay_uncommitted(self):
        self.git("init", "-q")
        before = self.files()
        self.ok("install", "--project", *FILES)
        self.assertTrue((self.project / ".claude/settings.local.json").exists())
        self.assertEqual(self.git("status", "--porcelain"), "")
        self.ok("uninstall", "--project")
        self.assertEqual({name: data for name, data in self.files().items() if name not in OWN_FILES}, before)
        self.assertEqual(os.listdir(self.project), [".git"])

    def test_uninstall_names_the_projects_that_keep_a_hook(self):
        (self.home / "second").mkdir()
        self.ok("install", "claude")
        self.ok("install", "--project", "claude")
        self.ok("install", "--project", "omp", cwd=self.home / "second")
        said = self.ok("uninstall", cwd=self.home)
        for phrase in ("uninstall --project", "~/project/.claude/settings.local.json", "~/second/.omp/extensions"):
            self.assertIn(phrase, said)
        self.ok("uninstall", "--project")
        self.assertNotIn("~/project", self.ok("uninstall", cwd=self.home))

    def test_installs_at_once_lose_nothing(self):
        choices = [["claude", "--account", "dev"], ["claude", "--trust", "acme"], ["codex", "--trust", "beta"]] * 3
        with ThreadPoolExecutor(len(choices)) as pool:
            list(pool.map(lambda choice: self.ok("install", *choice), choices))
        config = json.loads(self.files()[".config/tama/config.json"])
        self.assertEqual((config["github"], sorted(config["trusted"])), ({"account": "dev"}, ["acme", "beta"]))
        self.assertEqual((len(self.groups()), len(self.ok("hooks", "list").splitlines())), (1, 3))

    @unittest.skipUnless(shutil.which("strace"), "needs strace")
    def test_a_killed_install_leaves_no_draft(self):
        for write in (1, 2, 3):
            kill = [shutil.which("strace"), "-o", "/dev/null", "-e", f"inject=fsync:signal=KILL:when={write}"]
            done = subprocess.run([*kill, TAMA, "install", "claude"], env=self.env, capture_output=True)
            self.assertNotEqual(done.returncode, 0)
            self.assertLessEqual(set(self.files()), {FILES["claude"], *OWN_FILES})
            shutil.rmtree(self.home / ".config")

    def test_what_a_killed_install_left_is_cleared_away(self):
        drafts = {f"{name}.tama-123": "{" for name in (FILES["claude"], *OWN_FILES)}
        self.write(drafts | {f"{FILES['claude']}.tama-mine": ""}, self.home)
        self.ok("install", "claude")
        self.assertCountEqual(self.files(), [FILES["claude"], f"{FILES['claude']}.tama-mine", *OWN_FILES])

    def test_a_committed_file_is_not_touched(self):
        self.write({".cursor/hooks.json": "{}"})
        self.git("init", "-q")
        self.git("add", ".")
        self.assert_refused(self.tama("install", "--project", "cursor"), "tama install: ", ["would block teammates"])
        self.assertEqual((self.project / ".cursor/hooks.json").read_text(), "{}")


class Team(Setup):
    def setUp(self):
        super().setUp()
        self.git("init", "-q")
        (self.bin / "tama").symlink_to(TAMA)

    def as_teammate(self, harness, command, path):
        """Runs the committed hook in a home that has never seen tama."""
        file = json.loads((self.project / FILES[harness]).read_text())
        [item] = next(iter(file["hooks"].values()))
        call = payload(harness, "Shell" if harness == "cursor" else "Bash", {"command": command}, self.project)
        env = {"HOME": f"{self.home}/teammate", "PATH": path}
        return self.run_program("/bin/sh", "-c", item.get("hooks", [item])[0]["command"], stdin=call, env=env)

    def test_it_guards_whoever_has_tama_and_blocks_nobody_else(self):
        self.write({"node_modules/pad/index.js": ""})
        self.ok("install", "--team", "claude", "cursor")
        self.git("add", ".claude", ".cursor")
        self.assertNotIn(str(self.home), self.git("diff", "--cached"))
        mistakes = {SHELL_COPY: COPIES, "rm node_modules/pad/index.js": EXTERNAL, "aws sso login": KEYCHAIN}
        for harness, passing in (("claude", ""), ("cursor", '{"permission":"allow"}\n')):
            for command, gate in mistakes.items():
                self.assert_refused(self.as_teammate(harness, command, str(self.bin)), f"{gate}: BLOCKED")
            for command, path in (("ls", str(self.bin)), (SHELL_COPY, os.defpath)):
                done = self.as_teammate(harness, command, path)
                self.assertEqual((done.returncode, done.stdout, done.stderr), (0, passing, ""))

    def test_a_teammate_who_never_installed_is_shown_the_gates_that_run(self):
        self.ok("install", "--team", "claude")
        shutil.rmtree(self.home / ".config")
        self.assertIn("the team's hook runs all three", self.ok("doctor"))
        self.assertIn(f"{KEYCHAIN}: BLOCKED", self.tama("explain", "aws sso login").stdout)
        self.ok("hooks", "remove", KEYCHAIN)
        self.assertEqual([line.split()[0] for line in self.ok("hooks", "list").splitlines()], [COPIES, EXTERNAL])

    def test_a_subfolder_is_not_taken_for_the_project_in_silence(self):
        self.ok("install", "--team", "claude")
        sub = self.project / "sub"
        sub.mkdir()
        self.assertIn("~/project has a hook of its own", self.tama("doctor", "claude", cwd=sub).stdout)
        self.assertIn("`tama uninstall --team` in ~/project\n", self.tama("uninstall", "--project", cwd=sub).stdout)
        self.assertIn("a subfolder of the repository", self.tama("install", "--team", "claude", cwd=sub).stdout)

    def test_it_is_checked_kept_and_removed_as_the_teams(self):
        self.ok("install", "--project", "omp")
        self.ok("install", "--team", "claude", "omp")
        self.assertEqual(self.git("status", "--porcelain").split(), ["??", ".claude/", "??", ".omp/"])
        self.assertEqual(self.ok("doctor").count("refused a copy"), 2)
        before = self.files()
        self.assertIn("the team's hook is already in", self.ok("install", "--project", "omp"))
        self.ok("uninstall", "--project")
        self.assertNotIn("~/project", self.ok("uninstall"))
        self.assertEqual(self.files(), before)
        self.ok("uninstall", "--team")
        self.assertEqual(os.listdir(self.project), [".git"])
        self.assert_refused(self.tama("install", "--team", "claude", cwd=self.home), "tama install: ", ["your own"])


class JudgedGates(Setup):
    def setUp(self):
        super().setUp()
        self.judge = Judge()
        self.addCleanup(self.judge.close)

    def declared(self):
        return [line.split()[0] for line in self.ok("hooks", "list").splitlines()]

    def test_a_bare_install_turns_all_three_on(self):
        self.write({"node_modules/pad/index.js": ""})
        said = self.ok("install", "claude")
        self.assertEqual(self.declared(), [COPIES, EXTERNAL, KEYCHAIN])
        for command, gate in (("rm node_modules/pad/index.js", EXTERNAL), ("aws sso login", KEYCHAIN)):
            self.assert_refused(self.hook("Bash", {"command": command}), f"{gate}: BLOCKED")
        self.assertEqual(self.hook("Bash", {"command": "git status && npm test"}).returncode, 0)
        checked = self.ok("doctor")
        for phrase in ("judge: the built-in one", "installed dependencies alone", "--account LOGIN"):
            self.assertIn(phrase, said)
            self.assertIn(phrase, checked)
        self.assertEqual(checked.count("\nok  "), 3)
        for said in (self.ok("install", "--account", "dev"), self.ok("doctor")):
            self.assertRegex(said, "(?s)account: dev.*count as yours.*employer: tama trust ORG")

    def test_a_gate_that_was_removed_stays_removed(self):
        self.ok("install", "claude")
        self.ok("hooks", "remove", KEYCHAIN, COPIES)
        self.assertIn(f"{KEYCHAIN}: stays off", self.ok("install"))
        self.ok("install", "--judge", f"{self.judge.base}/v1")
        self.assertEqual(self.declared(), [EXTERNAL])
        self.assertIn(f"note     {COPIES}: off, as you removed it", self.ok("doctor"))
        self.ok("hooks", "declare", KEYCHAIN)
        self.assertEqual(self.declared(), [EXTERNAL, KEYCHAIN])

    def test_so_does_one_that_version_0_1_left_no_record_of(self):
        self.ok("hooks", "declare", COPIES)
        config = {"version": 1, "judge": {"kind": "openai", "url": f"{self.judge.base}/v1", "model": "stand-in"}}
        self.write({".config/tama/config.json": json.dumps(config)}, self.home)
        self.assertIn("Every command waits for it", self.ok("install", "claude", "--account", "dev"))
        self.assertEqual(self.declared(), [COPIES, EXTERNAL])
        self.assertEqual(json.loads(self.files()[".config/tama/config.json"])["judge"], config["judge"])

    def test_a_judge_that_does_not_answer_fails_install_and_doctor(self):
        self.ok("install", "claude", env=self.judge.env())
        self.judge.key = "another"
        done = self.tama("doctor")
        self.assertEqual((done.returncode, "PROBLEM  judge" in done.stdout), (1, True))
        self.assertEqual(self.tama("install", "--judge", f"{self.judge.base}/v1").returncode, 2)
        self.ok("install", "--judge", "builtin")
        self.ok("doctor")

    def test_explain_asks_them_about_a_script(self):
        self.judge.verdict = "refuse"
        self.write({"deploy.sh": "aws sso login\n", "node_modules/x/index.js": ""})
        done = self.tama("explain", "--gate", KEYCHAIN, "--file", "deploy.sh", env=self.judge.env())
        self.assertEqual((done.returncode, f"{KEYCHAIN} refuses:" in done.stdout), (1, True))
        self.assertIn("aws sso login", json.dumps(self.judge.questions))


class Doctor(Setup):
    def assert_problem(self, *phrases, **how):
        done = self.tama("doctor", **how)
        problems = [line for line in done.stdout.splitlines() if line.startswith("PROBLEM")]
        self.assertEqual(done.returncode, 1, done.stdout)
        self.assertTrue(any(all(phrase in line for phrase in phrases) for line in problems), done.stdout)

    def approve_codex(self):
        self.write({".codex/config.toml": codex_approval(self.home / FILES["codex"])}, self.home)

    def test_proves_every_guard_and_leaves_no_trace(self):
        self.ok("install", *FILES)
        self.approve_codex()
        before = self.files()
        self.assertEqual(self.ok("doctor").count("refused a copy"), len(FILES))
        self.assertEqual(self.files(), before)

    def test_nothing_installed(self):
        self.assert_problem(COPIES, "tama install")
        self.ok("install", "cursor")
        (self.home / ".claude").mkdir()
        self.assert_problem("Claude Code: not guarded", "`tama install claude`")
        self.ok("doctor", "cursor")
        self.ok("install", "--project", "claude")
        self.ok("doctor")

    def test_a_moved_program(self):
        self.install_a_copy("claude", "omp").unlink()
        self.assert_problem("Claude Code", "it's here/tama, which has moved", "`tama install claude`")
        self.assert_problem("OMP", "has moved")
        self.ok("install")
        self.ok("doctor")

    def test_a_program_that_does_not_refuse(self):
        self.install_a_copy("claude").write_text("#!/bin/sh\n")
        self.assert_problem("is dead: it passed a call")

    def test_a_projects_file_does_not_choose_what_runs(self):
        self.install_a_copy("--project", "claude").write_text("#!/bin/sh\n: >ran\n")
        self.assert_problem("not this tama", "--project")
        self.assertFalse((self.project / "ran").exists())

    def test_an_entry_or_a_file_that_was_changed(self):
        self.ok("install", "claude")
        intact = self.settings.read_text()
        self.settings.write_text(intact.replace("Write|", ""))
        self.assert_problem("is not as tama writes it")
        self.settings.write_text(intact + ",")
        self.assert_problem("not valid JSON")

    def test_hooks_switched_off(self):
        self.ok("install", *FILES)
        for name, text in {
            "project/.claude/settings.local.json": '{"disableAllHooks": true}',
            "project/.codex/config.toml": "[features]\nhooks = false # for now\n",
            ".codex/config.toml": 'notes = """\n[x]\n"""\nlist = [["a]"]]\nfeatures = { x = 1, "hooks" = false }\n',
            "project/.gemini/settings.json": '{"hooksConfig": {"enabled": false}}',
            ".copilot/settings.json": '{"disableAllHooks": true}',
        }.items():
            with self.subTest(name):
                self.write({name: text}, self.home)
                self.assert_problem("switched off", f"~/{name}")
        self.assert_problem("OPENCODE_PURE", env={"OPENCODE_PURE": "1"})

    def test_a_projects_hook_in_an_untrusted_folder(self):
        for harness, (name, text) in {
            "copilot": (".copilot/config.json", f'// managed\n{{"trustedFolders": ["{self.home}"]}}'),
            "gemini": (".gemini/trustedFolders.json", f'{{"{self.home}/other": "TRUST_PARENT"}}'),
            "grok": (".grok/trusted_folders.toml", f'[folders."{self.project}"]\ntrusted = true\n'),
        }.items():
            with self.subTest(harness):
                self.assertIn("until you trust it", self.ok("install", "--project", harness))
                self.assert_problem("until you trust it", f"start {harness} here")
                self.ok("install", harness)
                self.assertRegex(self.ok("doctor", harness), "note .* until you trust it")
                self.ok("uninstall", harness)
                self.write({name: text}, self.home)
                self.ok("doctor", harness)

    def test_codex_approval_is_of_one_definition_in_one_place(self):
        self.ok("install", "codex")
        hooks, config = self.home / FILES["codex"], self.home / ".codex/config.toml"
        self.assert_problem("until you approve it", "/hooks")
        self.approve_codex()
        self.ok("doctor")
        approval, document = config.read_text(), json.loads(hooks.read_text())
        config.write_text(approval.replace("sha256:", "sha256:0"))
        self.assert_problem("until you approve it")
        config.write_text(approval + "enabled = false\n")
        self.assert_problem("switched off")
        config.write_text(approval)
        hooks.write_text(json.dumps(document | {"version": 1}))
        self.assert_problem("Codex ignores all of", '"version"')
        document["hooks"]["PreToolUse"].insert(0, THEIRS)
        hooks.write_text(json.dumps(document))
        self.assert_problem("until you approve it")
