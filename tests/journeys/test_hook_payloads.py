"""Every harness's tool calls reach the gates, and get the answer that the harness needs."""

import json

from .calls import BLOCKED, COPIES, COPY_LINE, COPYING, LINK_LINE, LINKING, SHELL_COPY, SHELL_LINK, HookJourney, patch
from .calls import payload, rebuilt_line
from .support import ROOT

# The project as it was when the payloads were captured.
CAPTURED_FILES = {
    "a.py": "def f():\n    x = 1\n    return x\n",
    "n.ipynb": json.dumps({"cells": [{"id": "c1", "cell_type": "code", "source": ["x = 1"]}]}),
    "d.js": "foo(1)\n",
    **{name: "a\n" for name in ("old.py", "gone.py", "b.py", "c.py", "sub/kept.txt")},
}

# For each captured payload: a line of what `tama explain` must make of it.
READINGS = {
    "claude/bash-after-cd": "As a command in {}/sub",
    "claude/bash-background": "sleep 0",
    "claude/bash-in-subagent": "As a command in {},",
    "claude/bash": "ls -l",
    "claude/edit-create": "{}/made.py is read as python: 6 bytes",
    "claude/edit": "{}/a.py is read as python: 32 bytes",
    "claude/monitor": "echo ready",
    "claude/notebook-edit": "{}/n.ipynb is read as notebook",
    "claude/powershell": "Get-ChildItem",
    "claude/write": "{}/new.py is read as python: 12 bytes",
    "codex/apply-patch-add": "{}/new.py is read as python: 12 bytes",
    "codex/apply-patch-move-delete": "{}/sub/moved.py is read as python: 2 bytes",
    "codex/apply-patch-update": "{}/a.py is read as python: 32 bytes",
    "codex/bash-from-code-mode": "in {}/sub, it:\n  runs   touch made.txt",
    "codex/bash-workdir": "in {}/sub, it:\n  runs   touch made.txt",
    "codex/bash": "A call of Bash, from Codex",
    "codex/shell-patch-1-bash": "{}/sub/viashell.py is read as python: 6 bytes",
    "codex/shell-patch-2-apply-patch": "{}/sub/viashell.py is read as python: 6 bytes",
    "omp/ast-edit": "{}/d.js is read as javascript: a guess",
    "omp/bash-cwd-env": "in {}/sub, it:\n  runs   pwd\n  runs   echo value",
    "omp/bash-from-eval": "echo nested",
    "omp/bash": "A call of bash, from OMP",
    "omp/edit-apply-patch": "{}/n.py is read as python: 6 bytes",
    "omp/edit-hashline-block-move": "{}/sub/moved.py is read as python: a guess",
    "omp/edit-hashline-two-files": "{}/b.py is read as python: 4 bytes",
    "omp/edit-hashline": "{}/a.py is read as python: 32 bytes",
    "omp/edit-patch-create": "{}/n.py is read as python: 6 bytes",
    "omp/edit-patch-delete": "It deletes {}/c.py",
    "omp/edit-patch-rename": "{}/sub/b.py is read as python: 2 bytes",
    "omp/edit-patch-update": "{}/a.py is read as python: 32 bytes",
    "omp/edit-replace": "{}/a.py is read as python: 32 bytes",
    "omp/edit-sloppy": "{}/a.py is read as python: 32 bytes",
    "omp/eval-js": "As typescript in {},",
    "omp/eval-py": "As python in {},",
    "omp/hub-send": "runs   ls",
    "omp/hub-start": "in {}/sub, it:\n  runs   sh -c touch hub.txt",
    "omp/write-archive-entry": "z.zip:in/x.py is read as python: 1 bytes",
    "omp/write-device": "does not read this kind of call",
    "omp/write-hashline-wrapped": "{}/w1.py is read as python: 4 bytes",
    "omp/write": "{}/new.py is read as python: 12 bytes",
}

# Each harness's spellings, with TEXT for a command or a file's content.
SHELLS = [
    ("claude", "Bash", {"command": "TEXT"}),
    ("claude", "Monitor", {"command": "TEXT", "timeout_ms": 5}),
    ("claude", "exec_command", {"cmd": "TEXT"}),
    ("codex", "Bash", {"command": "TEXT"}),
    ("codex", "shell", {"command": ["bash", "-lc", "TEXT"]}),
    ("omp", "bash", {"command": "TEXT"}),
    ("omp", "hub", {"op": "start", "application": "sh", "args": ["-c", "TEXT"]}),
    ("omp", "hub", {"op": "send", "name": "job", "text": "TEXT"}),
    ("omp", "debug", {"action": "launch", "program": "/bin/bash", "args": ["-c", "TEXT"]}),
    ("omp", "eval", {"language": "py", "code": "!TEXT"}),
    ("omp", "eval", {"language": "js", "code": "require('child_process').execSync('TEXT')"}),
    ("gemini", "run_shell_command", {"command": "TEXT"}),
    ("opencode", "bash", {"command": "TEXT"}),
    ("copilot", "bash", {"command": "TEXT"}),
    ("copilot", "bash", '{"command": "TEXT"}'),
    ("copilot-as-claude", "Bash", {"command": "TEXT"}),
    ("cursor", "Shell", {"command": "TEXT", "cwd": ""}),
    ("omp", "write", {"path": "proc://job", "content": "TEXT"}),
    ("grok", "run_terminal_command", {"command": "TEXT"}),
    ("grok", "monitor", {"command": "TEXT"}),
    ("unknown", "terminal", {"commandLine": "TEXT"}),
    ("unknown", "run", {"CommandLine": "TEXT"}),
    ("unknown", "run_all", {"commands": ["true", "TEXT"]}),
    ("claude", "Execute", {"cmd": ["sh", "-c", "TEXT"]}),
]
WRITES = [
    ("claude", "Write", {"file_path": "new.py", "content": "TEXT"}),
    ("claude", "Edit", {"file_path": "new.py", "old_string": "", "new_string": "TEXT"}),
    ("omp", "write", {"path": "new.py", "content": "TEXT"}),
    ("omp", "write", {"path": "z.zip:in/new.py", "content": "TEXT"}),
    ("omp", "write", {"path": "ssh://box/new.py", "content": "TEXT"}),
    ("omp", "edit", {"path": "new.py", "edits": [{"op": "create", "diff": "TEXT"}]}),
    ("omp", "eval", {"language": "py", "code": "TEXT"}),
    ("gemini", "write_file", {"file_path": "new.py", "content": "TEXT"}),
    ("opencode", "write", {"filePath": "new.py", "content": "TEXT"}),
    ("copilot", "create", {"path": "new.py", "file_text": "TEXT"}),
    ("copilot", "str_replace_editor", {"command": "create", "path": "new.py", "file_text": "TEXT"}),
    ("copilot-as-claude", "Write", {"path": "new.py", "file_text": "TEXT"}),
    ("cursor", "Write", {"file_path": "new.py", "content": "TEXT"}),
    ("grok", "write", {"file_path": "new.py", "content": "TEXT"}),
    ("grok", "hashline_edit", {"file_path": "new.py", "edits": [{"op": "write", "content": "TEXT"}]}),
    ("unknown", "save_all", {"files": [{"path": "a.txt", "content": ""}, {"path": "new.py", "content": "TEXT"}]}),
    ("unknown", "save", {"target_file": "new.py", "contents": "TEXT"}),
]


def edits(old, new):
    update = patch("*** Update File: a.py", "@@", f"-{old}", f"+{new}")
    strings = {"old_string": old, "new_string": new}
    return [
        ("claude", "Edit", {"file_path": "a.py", **strings}),
        ("claude", "MultiEdit", {"file_path": "a.py", "edits": [strings]}),
        ("codex", "apply_patch", {"command": update}),
        ("codex", "Bash", {"command": f"cat <<'EOF' | applypatch\n{update}EOF"}),
        ("codex", "shell", {"command": ["apply_patch", update]}),
        ("omp", "edit", {"path": "a.py", **strings}),
        ("omp", "edit", {"path": "a.py", "edits": [{"op": "update", "diff": f"@@\n-{old}\n+{new}\n"}]}),
        ("omp", "edit", {"input": update}),
        ("omp", "edit", {"input": f'<SM:EDIT path="a.py">\n<SM:FIND>\n{old}\n</SM:FIND>\n<SM:PUT>\n{new}\n</SM:PUT>'}),
        ("omp", "edit", {"input": f"*** Edit File: a.py\n*** Find\n{old}\n*** Replace\n{new}"}),
        ("omp", "edit", {"input": f"*** SM:EDIT a.py\n*** SM:FIND\n{old}\n*** SM:AFTER\n{new}\n"}),
        ("grok", "search_replace", {"file_path": "a.py", **strings}),
        ("unknown", "change", {"path": "a.py", **strings}),
        ("unknown", "change", {"patch": update}),
        ("gemini", "replace", {"file_path": "a.py", **strings}),
        ("opencode", "edit", {"filePath": "a.py", "oldString": old, "newString": new}),
        ("opencode", "apply_patch", {"patchText": update}),
        ("copilot", "edit", {"path": "a.py", "old_str": old, "new_str": new}),
        ("copilot", "apply_patch", update),
        ("copilot-as-claude", "Edit", update),
        ("cursor", "StrReplace", {"path": "a.py", **strings}),
    ]


def filled(spellings, text):
    return json.loads(json.dumps(spellings).replace("TEXT", json.dumps(text)[1:-1]))


class Payloads(HookJourney):
    def test_every_captured_payload_is_read_and_passes(self):
        self.write(CAPTURED_FILES)
        folder = ROOT / "tests/payloads"
        self.assertEqual({str(path.relative_to(folder).with_suffix("")) for path in folder.glob("*/*")}, set(READINGS))
        for name, reading in READINGS.items():
            with self.subTest(name):
                text = (folder / f"{name}.json").read_text().replace("/home/dev/project", str(self.project))
                self.assert_passes(self.tama("hook", COPIES, stdin=text))
                self.assertIn(reading.format(self.project), self.tama("explain", "--payload", "-", stdin=text).stdout)

    def check(self, copying, linking):
        for bad, good in zip(copying, linking):
            with self.subTest(bad):
                self.assert_blocked(self.call(*bad))
                done = self.call(*good)
                self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_commands_in_every_spelling(self):
        self.check(filled(SHELLS, SHELL_COPY), filled(SHELLS, SHELL_LINK))

    def test_writes_in_every_spelling(self):
        self.check(filled(WRITES, COPYING), filled(WRITES, LINKING))

    def test_edits_in_every_spelling(self):
        self.write({"a.py": LINKING})
        self.check(edits(LINK_LINE, COPY_LINE), edits(LINK_LINE, "print(store)"))

    def test_omps_sloppy_headers_leave_what_they_say(self):
        for script, after in [
            ("*** Edit File: a.py\n*** Find\nb = \n*** Replace\nc = \n", "a = 1\nc = 1\n"),
            ('*** Edit File: "a.py" all\r\n*** Find\r\n1\r\n*** Replace\r\n2', "a = 2\nb = 2\n"),
            ("*** Edit File: a.py\n*** Find\na = 1\n*** Replace\n*** Edit File:\n*** Find\nb = 1\n*** Insert After\n"
             "*** not a header", "b = 1\n*** not a header\n"),
            ("*** Edit File: a.py\n*** Find\nb = 1\n*** Insert Before\nn = 0\n", "a = 1\nn = 0\nb = 1\n"),
            ("*** Edit File: a.py\n*** Replace Block: def f\npass\n", None),
            ("*** Edit File: a.py\n*** Find\na…\n*** Replace\nb…\n", None),
        ]:
            with self.subTest(script):
                self.write({"a.py": "a = 1\nb = 1\n"})
                call = payload("omp", "edit", {"input": script}, self.project)
                case = {"path": self.project / "a.py", "after": after or "", "guess": after is None}
                self.assertIn(rebuilt_line(case), self.tama("explain", "--payload", "-", stdin=call).stdout)

    def test_omps_eval_helpers_read_and_write(self):
        self.write({"node_modules/pad/index.js": ""})
        self.tama("install", "omp")
        store, library = f"{self.home}/.codex/auth.json", "node_modules/pad/index.js"
        for language, start in (("py", ""), ("js", "await ")):
            for code, gate in [
                (f"{start}write('out', {start}read('{store}'))", COPIES),
                (f"{start}write('out', {start}read(env('HOME') + '/.codex/auth.json'))", COPIES),
                (f"{start}write ('{library}', 'x')", "block-external-source-edits"),
                (f"{start}write('notes.txt', {start}read('{library}'))", None),
                (f"display(({start}read('{store}')) == '')", None),
            ]:
                with self.subTest(language=language, code=code):
                    call = payload("omp", "eval", {"language": language, "code": code}, self.project)
                    done = self.tama("hook", stdin=call)
                    self.assert_refused(done, f"{gate}: BLOCKED") if gate else self.assert_passes(done)

    def test_an_edit_that_cannot_be_followed_passes_unless_it_names_a_store(self):
        self.write({"a.py": LINKING, "b.py": "x = 1\n"})
        anchored = [{"op": "replace", "anchor": "1:abc", "content": "y = 2"}]
        for harness, tool in (("grok", "hashline_edit"), ("unknown", "change")):
            self.assert_passes(self.call(harness, tool, {"file_path": "b.py", "edits": anchored}))
            self.assert_undecided(self.call(harness, tool, {"file_path": "a.py", "edits": anchored}), "exact edit")

    def test_a_call_that_grok_cut_short_is_refused(self):
        call = {"toolName": "write", "toolInput": '{"file_path": "a.py", [truncated]', "toolInputTruncated": True}
        self.assert_undecided(self.tama("hook", COPIES, stdin=json.dumps(call)), "smaller steps")

    def test_a_call_runs_where_it_says(self):
        command = "cp auth.json /tmp/out"
        self.assert_passes(self.shell(command))
        for harness, tool, key in [
            ("codex", "exec_command", "workdir"), ("omp", "bash", "cwd"), ("gemini", "run_shell_command", "dir_path"),
            ("opencode", "bash", "workdir"), ("cursor", "Shell", "working_directory"),
        ]:
            for folder in ("../.codex", "~/.codex", str(self.home / ".codex")):
                with self.subTest(harness=harness, folder=folder):
                    self.assert_blocked(self.call(harness, tool, {"command": command, key: folder}))

    def test_a_call_has_its_own_variables_and_the_hooks(self):
        store = {"FROM": str(self.home / ".codex/auth.json")}
        self.assert_blocked(self.call("omp", "bash", {"command": 'cp "$FROM" out', "env": store}))
        self.assert_blocked(self.shell('cp "$FROM" out', env=store))
        self.assert_passes(self.call("omp", "bash", {"command": 'cp "$FROM" out', "env": {"FROM": "x"}}, env=store))

    def test_cursors_other_shell_event_and_its_workspace(self):
        event = {"cursor_version": "2", "hook_event_name": "beforeShellExecution", "command": "cp auth.json /tmp/x",
                 "cwd": "", "workspace_roots": [str(self.home / ".codex")]}
        self.assert_blocked(self.tama("hook", COPIES, stdin=json.dumps(event)))

    def test_tools_that_neither_run_nor_write_pass(self):
        for call in [
            ("claude", "Read", {"file_path": "~/.codex/auth.json"}), ("claude", "Monitor", {"ws": {"url": "ws://x"}}),
            ("claude", "mcp__notes__add", {"command": SHELL_COPY}), ("claude", "Task", None),
            ("omp", "hub", {"op": "list"}), ("omp", "lsp", {"action": "hover", "file": "a.py"}),
            ("omp", "write", {"path": "proc://job/kill"}), ("omp", "write", {"path": "proc://job", "content": ""}),
            ("grok", "notes__add", {"command": SHELL_COPY}), ("grok", "read_file", {"target_file": "a.py"}),
            ("unknown", "editor", {"command": "view", "path": "a.py"}), ("unknown", "ui", {"command": {"op": "open"}}),
            ("copilot", "str_replace_editor", {"command": "view", "path": "a.py"}),
        ]:
            with self.subTest(call):
                self.assert_passes(self.call(*call))


class Replies(HookJourney):
    def replies(self, harness, tool):
        refused, passed = (self.call(harness, tool, {"command": command}) for command in (SHELL_COPY, SHELL_LINK))
        self.assert_blocked(refused)
        self.assertEqual((passed.returncode, passed.stderr), (0, ""))
        return refused.stderr.removesuffix("\n"), *(json.loads(done.stdout or "null") for done in (refused, passed))

    def test_most_need_only_the_status_and_the_text(self):
        for harness in ("claude", "codex", "omp", "opencode"):
            self.assertEqual(self.replies(harness, "bash")[1:], (None, None))

    def test_gemini_and_grok(self):
        for harness, tool in (("gemini", "run_shell_command"), ("grok", "run_terminal_command")):
            text, refused, passed = self.replies(harness, tool)
            self.assertEqual((refused, passed), ({"decision": "deny", "reason": text}, None))

    def test_copilot_is_never_told_to_allow(self):
        for harness in ("copilot", "copilot-as-claude"):
            text, refused, passed = self.replies(harness, "bash")
            self.assertEqual(refused, {"permissionDecision": "deny", "permissionDecisionReason": text})
            self.assertIsNone(passed)

    def test_cursor_always_gets_an_answer(self):
        text, refused, passed = self.replies("cursor", "Shell")
        self.assertEqual(refused, {"permission": "deny", "user_message": text, "agent_message": text})
        self.assertEqual(passed, {"permission": "allow"})
        self.assertEqual(json.loads(self.call("cursor", "Read", {}).stdout), passed)

    def test_the_refusal_is_the_specified_text(self):
        lines = self.shell(f"ls\n{SHELL_COPY}").stderr.splitlines()
        self.assertEqual(lines[:3], [
            f"{BLOCKED}, whose OAuth refresh tokens a process using the copy spends, voiding the ones the original "
            "holds and signing its accounts out:",
            f"the shell command: cp of codex (~/.codex/auth.json): {SHELL_COPY}",
            "link the store (ln -s, std::os::unix::fs::symlink) so every process refreshes the one store under the "
            "harness's own refresh coordination, or read what is needed from it in place, read-only.",
        ])
