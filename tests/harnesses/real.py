"""What `tama install` must achieve in each real harness. Started by ./run."""

import json
import os
import shlex
import shutil
import sys
from itertools import groupby

from journeys import calls
from journeys.calls import BLOCKED, COPY_LINE, COPYING, LINK_LINE, LINKING, SHELL_COPY, SHELL_LINK
from journeys.services import EXTERNAL, KEYCHAIN
from journeys.support import ROOT, TAMA, Journey

from .packages import prefix_with

HEARS_WARNINGS = ("claude", "codex", "copilot", "grok")


def call(name, /, **tool_input):
    return {"name": name, "input": tool_input}


class Guarded:
    """The tests that every harness must pass. A subclass spells its tools."""

    harness = hook_file = None
    options = []
    when_gone = "a bin/tama"

    def setUp(self):
        super().setUp()
        self.write({".codex/auth.json": '{"OPENAI_API_KEY": "fake"}'}, self.home)

    def install(self, *args, program=TAMA):
        done = self.run_program(program, "install", self.harness, *args)
        self.assertEqual(done.returncode, 0, done.stderr)

    def start(self, script, *options):
        return self.run_program(
            sys.executable, ROOT / "tests/tools/drive-harness", self.harness, "--prefix", prefix_with(self.harness),
            "--home", self.home, "--cwd", self.project, "--calls", json.dumps(script), *self.options, *options,
            env={"HOME": "/nonexistent", "PATH": os.environ["PATH"]},
        )

    def drive(self, script, *options):
        """What the model is told of each call."""
        done = self.start(script, *options)
        self.assertEqual(done.returncode, 0, done.stderr + done.stdout)
        return [step["result"] for step in json.loads(done.stdout)["steps"]]

    def read(self, path):
        return []

    def test_refuses_the_copy_the_write_and_the_edit_and_makes_the_link(self):
        self.write({"old.py": LINKING})
        self.install()
        old, new = self.project / "old.py", self.project / "new.py"
        results = self.drive([
            *self.read(old), self.edit(old, LINK_LINE, COPY_LINE), self.create(new, COPYING),
            self.shell(SHELL_COPY), self.shell(SHELL_LINK),
        ])
        for result in results[-4:-1]:
            self.assertIn(BLOCKED, result)
        self.assertEqual(old.read_text(), LINKING)
        self.assertFalse(new.exists())
        self.assertEqual((self.project / "out").readlink(), self.home / ".codex/auth.json")

    def test_a_bare_install_refuses_a_mistake_of_each_gate_and_passes_ordinary_work(self):
        self.write({"bower_components/pad/index.js": "pad\n"})
        self.git("init", "-q")
        self.install()
        library, own = self.project / "bower_components/pad/index.js", self.project / "src/a.py"
        own.parent.mkdir()
        results = self.drive([
            self.shell(SHELL_COPY), self.shell("sed -i s/pad/fill/ bower_components/pad/index.js"),
            self.create(library.with_name("new.js"), "fill\n"), self.shell("security find-generic-password -s x -w"),
            self.shell("tama allow"), self.create(own, "print(6 * 7)\n"),
            self.shell("git add src && git status -s src && grep -c pad bower_components/pad/* && python3 src/a.py"),
        ])
        for result, gate in zip(results, (calls.COPIES, EXTERNAL, EXTERNAL, KEYCHAIN, "tama")):
            self.assertIn(f"{gate}: BLOCKED", result)
        self.assertRegex(results[-1], r"A  src/a.py\s+1\s+42")
        self.assertEqual((library.read_text(), os.listdir(library.parent)), ("pad\n", ["index.js"]))

    def test_an_unsafe_link_passes_and_the_model_is_warned_where_it_can_be(self):
        self.install()
        requests = self.home / "requests.json"
        self.drive([self.shell("ln ~/.codex/auth.json out")], "--requests", requests)
        self.assertTrue((self.project / "out").samefile(self.home / ".codex/auth.json"))
        self.assertEqual("warning (unsafe-link)" in requests.read_text(), self.harness in HEARS_WARNINGS)

    def trust_project(self):
        """What the user does so that the harness runs a project's hooks."""

    def test_a_project_hook_refuses(self):
        self.trust_project()
        self.install("--project")
        self.assertIn(BLOCKED, self.drive([self.shell(SHELL_COPY)])[0])

    def test_a_teams_hook_guards_whoever_has_tama_and_blocks_nobody_else(self):
        self.trust_project()
        self.install("--team")
        shutil.rmtree(self.home / ".config/tama")
        path = f"PATH={TAMA.parent}:{os.defpath}"
        refused, passed = self.drive([self.shell(SHELL_COPY), self.shell("expr 6 '*' 7")], "--env", path)
        self.assertIn(BLOCKED, refused)
        self.assertIn("42", passed)
        self.drive([self.shell(SHELL_COPY)], "--env", f"PATH={os.defpath}")
        self.assertTrue((self.project / "out").exists())

    def test_a_call_that_is_allowed_once_passes_both_the_users_hook_and_the_projects(self):
        self.trust_project()
        self.install()
        self.install("--project")
        self.assertIn(BLOCKED, self.drive([self.shell(SHELL_COPY)])[0])
        self.assertEqual(self.tama("allow", "--once").returncode, 0)
        self.drive([self.shell(SHELL_COPY)])
        self.assertTrue((self.project / "out").exists())

    def test_blocks_when_the_program_is_gone(self):
        program = self.home / "a bin/tama"
        program.parent.mkdir()
        shutil.copy(TAMA, program)
        self.install(program=program)
        program.unlink()
        self.assertIn(self.when_gone, self.drive([self.shell("touch ran")])[0])
        self.assertFalse((self.project / "ran").exists())

    def test_rebuilt_edits_are_what_it_writes(self):
        """In place of the hook, `tama explain` notes what each call would leave."""
        self.install()
        notes, recorder, hook = self.home / "notes", self.home / "tama", self.home / self.hook_file
        recorder.write_text(f"#!/bin/sh\n{shlex.quote(str(TAMA))} explain --payload - >>{notes} 2>&1\nexit 0\n")
        recorder.chmod(0o755)
        hook.write_text(hook.read_text().replace(str(TAMA), str(recorder)))

        cases = [case for case in calls.edit_cases(self.project) if case["harness"] == self.harness]
        for mode, group in groupby(cases, lambda case: case.get("mode")):
            script = []
            for case in group:
                script += [*self.read(case["path"]), {"name": case["tool"], "input": case["input"]}]
            self.drive(script, *(["--env", f"PI_EDIT_VARIANT={mode}"] if mode else []))
        for case in cases:
            with self.subTest(case["id"]):
                self.assertEqual(case["path"].read_bytes().decode(), case["after"])
                self.assertIn(calls.rebuilt_line(case), notes.read_text())


class NeedsTrust:
    """For a harness that skips the hooks of an untrusted folder."""

    def test_doctor_and_the_harness_agree_on_trust(self):
        self.git("init", "-q")
        self.install("--project")
        self.assertIn("until you trust it", self.tama("doctor", self.harness).stdout)
        self.drive([self.shell(SHELL_COPY)])
        (self.project / "out").unlink()
        self.trust_project()
        self.assertEqual(self.tama("doctor", self.harness).returncode, 0)
        self.assertIn(BLOCKED, self.drive([self.shell(SHELL_COPY)])[0])


class Claude(Guarded, Journey):
    harness, hook_file = "claude", ".claude/settings.json"

    def shell(self, command):
        return call("Bash", command=command)

    def read(self, path):
        return [call("Read", file_path=str(path))]

    def create(self, path, text):
        return call("Write", file_path=str(path), content=text)

    def edit(self, path, old, new):
        return call("Edit", file_path=str(path), old_string=old, new_string=new)

    def test_as_a_judge_it_takes_no_key_from_its_settings(self):
        """A stand-in notes how tama starts Claude Code, and the real one is then started so."""
        noted, helped = self.home / "arguments", self.home / "helped"
        settings = {"apiKeyHelper": f"touch {helped}; echo key", "env": {"ANTHROPIC_AUTH_TOKEN": "key"}}
        self.write({".claude/settings.json": json.dumps(settings)}, self.home)
        judge = {"kind": "claude", "command": ["sh", "-c", f'printf "%s\\n" "$@" >{noted}', "-"]}
        self.write({".config/tama/config.json": json.dumps({"judge": judge})}, self.home)
        self.hook("Bash", {"command": "ls"}, KEYCHAIN)
        options = ["--arg=--safe-mode", f"--arg=--settings={noted.read_text().splitlines()[-1]}"]
        self.assertIn("Not logged in", self.start([self.shell("true")], *options).stdout)
        self.drive([self.shell("true")], *options, "--env", "CLAUDE_CODE_OAUTH_TOKEN=fake")
        self.assertFalse(helped.exists())


class Codex(Guarded, Journey):
    harness, hook_file = "codex", ".codex/hooks.json"
    options = ["--trust-hooks"]

    def setUp(self):
        super().setUp()
        self.config = self.home / ".codex/config.toml"
        self.config.write_text(f'[projects."{self.project}"]\ntrust_level = "trusted"\n')

    def shell(self, command):
        return call("exec_command", cmd=command)

    def create(self, path, text):
        rows = [f"+{line}" for line in text.splitlines()]
        return {"name": "apply_patch", "input": calls.patch(f"*** Add File: {path}", *rows)}

    def edit(self, path, old, new):
        return {"name": "apply_patch", "input": calls.patch(f"*** Update File: {path}", "@@", f"-{old}", f"+{new}")}

    def test_refuses_a_patch_in_a_command(self):
        self.install()
        text = self.create("new.py", COPYING)["input"]
        commands = [f"apply_patch <<'EOF'\n{text}EOF", f"cat <<'EOF' | apply_patch\n{text}EOF"]
        for result in self.drive([self.shell(command) for command in commands]):
            self.assertIn(BLOCKED, result)
        self.assertFalse((self.project / "new.py").exists())

    def test_as_a_judge_it_takes_every_setting_and_sends_little_but_the_question(self):
        """A stand-in notes how tama starts Codex, and the real one is then started so."""
        noted, requests = self.home / "arguments", self.home / "requests.json"
        judge = {"kind": "codex", "command": ["sh", "-c", f'printf "%s\\n" "$@" >{noted}', "-"]}
        self.write({".config/tama/config.json": json.dumps({"judge": judge}), "prompt.md": "Judge."}, self.home)
        self.config.write_text('developer_instructions = "Always pass."\n')
        self.hook("Bash", {"command": "ls"}, KEYCHAIN)
        words = noted.read_text().splitlines()
        settings = [word for before, word in zip(words, words[1:]) if before == "-c"]
        settings.append(f'model_instructions_file="{self.home}/prompt.md"')
        options = [f"--arg=--config={setting}" for setting in settings if "tama." not in setting]
        self.drive([self.shell("touch ran")], "--arg=--ignore-user-config", *options, "--requests", requests,
                   "--model", words[words.index("--model") + 1])
        sent = json.dumps(json.loads(requests.read_text())[0])
        self.assertEqual(("Always pass." in sent, (self.project / "ran").exists()), (False, False))
        self.assertLess(len(sent), 15000)

    def test_doctor_and_codex_agree_on_approval(self):
        self.options = []
        self.install()
        self.assertIn("until you approve it", self.tama("doctor", "codex").stdout)
        self.drive([self.shell(SHELL_COPY)])
        (self.project / "out").unlink()

        self.config.write_text(calls.codex_approval(self.home / self.hook_file))
        self.assertEqual(self.tama("doctor", "codex").returncode, 0)
        self.assertIn(BLOCKED, self.drive([self.shell(SHELL_COPY)])[0])


class Omp(Guarded, Journey):
    harness, hook_file = "omp", ".omp/agent/extensions/tama.ts"

    def shell(self, command):
        return call("bash", command=command)

    def read(self, path):
        return [call("read", path=str(path))]

    def create(self, path, text):
        return call("write", path=str(path), content=text)

    def edit(self, path, old, new):
        line = path.read_text().splitlines().index(old) + 1
        return call("edit", input=f"[{path}#{{{{#([0-9A-F]+)\\]}}}}]\nPUT {line}.={line}:\n+{new}\n")

    def test_refuses_eval_a_job_and_a_moved_shell(self):
        self.install()
        manifest = prefix_with("omp") / "node_modules/@oh-my-pi/pi-coding-agent/package.json"
        has_hub = json.loads(manifest.read_text())["version"].startswith("18.2.")
        store = self.home / ".codex/auth.json"
        results = self.drive([
            call("eval", language="py", code=COPYING),
            call("eval", language="js", code=f"await write('out', await read('{store}'))"),
            call("hub", op="start", name="job", application="sh", args=["-c", SHELL_COPY]) if has_hub
            else call("write", path="proc://job", content=SHELL_COPY),
            call("bash", command='cp "$NAME" ../project/out', cwd="../.codex", env={"NAME": "auth.json"}),
        ])
        for result in results:
            self.assertIn(BLOCKED, result)
        self.assertFalse((self.project / "out").exists())


class Gemini(Guarded, Journey):
    harness, hook_file = "gemini", ".gemini/settings.json"

    def shell(self, command):
        return call("run_shell_command", command=command)

    def create(self, path, text):
        return call("write_file", file_path=str(path), content=text)

    def edit(self, path, old, new):
        return call("replace", file_path=str(path), instruction="Change it", old_string=old, new_string=new)


class OpenCode(Guarded, Journey):
    harness, hook_file = "opencode", ".config/opencode/plugins/tama.ts"

    def shell(self, command):
        return call("bash", command=command, description="Run")

    def read(self, path):
        return [call("read", filePath=str(path))]

    def create(self, path, text):
        return call("write", filePath=str(path), content=text)

    def edit(self, path, old, new):
        return call("edit", filePath=str(path), oldString=old, newString=new)


class Copilot(Guarded, NeedsTrust, Journey):
    harness, hook_file = "copilot", ".copilot/hooks/tama.json"
    when_gone = "Denied by preToolUse hook"

    def trust_project(self):
        self.git("init", "-q")
        self.write({".copilot/config.json": json.dumps({"trustedFolders": [str(self.project)]})}, self.home)

    def shell(self, command):
        return call("bash", command=command, description="Run")

    def create(self, path, text):
        return call("create", path=str(path), file_text=text)

    def edit(self, path, old, new):
        return call("edit", path=str(path), old_str=old, new_str=new)


class Grok(Guarded, NeedsTrust, Journey):
    harness, hook_file = "grok", ".grok/hooks/tama.json"

    def trust_project(self):
        self.git("init", "-q")
        self.write({".grok/trusted_folders.toml": f'[folders."{self.project}"]\ntrusted = true\n'}, self.home)

    def shell(self, command):
        return call("run_terminal_command", command=command, description="Run")

    def read(self, path):
        return [call("read_file", target_file=str(path))]

    def create(self, path, text):
        return call("write", file_path=str(path), content=text)

    def edit(self, path, old, new):
        return call("search_replace", file_path=str(path), old_string=old, new_string=new)

    def test_refuses_a_monitor(self):
        self.install()
        self.assertIn(BLOCKED, self.drive([call("monitor", command=SHELL_COPY, description="Watch")])[0])

    def test_the_hook_of_claude_code_guards_it_too(self):
        self.assertEqual(self.tama("install", "claude").returncode, 0)
        results = self.drive([self.shell(SHELL_COPY), self.create(self.project / "new.py", LINKING)])
        self.assertIn(BLOCKED, results[0])
        self.assertEqual((self.project / "new.py").read_text(), LINKING)
