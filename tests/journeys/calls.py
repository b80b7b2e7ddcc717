"""Tool calls for the hook's tests: texts that copy or link a store, and each harness's envelope."""

import hashlib
import json

from .support import ROOT, Journey

COPIES = "block-credential-copies"
BLOCKED = f"{COPIES}: BLOCKED: this copies a credential store"
UNDECIDED = f"TAMA_HOOK_INFRASTRUCTURE: {COPIES}: "

BINDING = 'import os, shutil\nstore = os.path.expanduser("~/.codex/auth.json")\n'
COPY_LINE, LINK_LINE = 'shutil.copy(store, "out")', 'os.symlink(store, "out")'
COPYING, LINKING = f"{BINDING}{COPY_LINE}\n", f"{BINDING}{LINK_LINE}\n"
SHELL_COPY, SHELL_LINK = "cp ~/.codex/auth.json out", "ln -s ~/.codex/auth.json out"


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])


def payload(harness, tool, tool_input, cwd):
    common = {"cwd": str(cwd), "tool_name": tool, "tool_input": tool_input}
    return json.dumps({
        "claude": {"hook_event_name": "PreToolUse", **common},
        "codex": {"hook_event_name": "PreToolUse", "turn_id": "1", **common},
        "omp": {"type": "tool_call", "toolName": tool, "input": tool_input, "cwd": str(cwd)},
        "gemini": {"hook_event_name": "BeforeTool", "timestamp": "2026-01-01T00:00:00Z", **common},
        "opencode": {"tool": tool, "args": tool_input, "cwd": str(cwd)},
        "copilot": {"timestamp": 1, "cwd": str(cwd), "toolName": tool, "toolArgs": tool_input},
        "copilot-as-claude": {"hook_event_name": "PreToolUse", "timestamp": "2026-01-01T00:00:00Z", **common},
        "cursor": {"hook_event_name": "preToolUse", "cursor_version": "2", **common},
        "grok": {"hookEventName": "pre_tool_use", "cwd": str(cwd), "toolName": tool, "toolInput": tool_input},
        "unknown": {"cwd": str(cwd), "tool": tool, "given": tool_input},
    }[harness])


def edit_cases(folder):
    """Edits of one file, each with the text that the real harness left. `guess` marks those it improvised."""
    for line in (ROOT / "tests/cases/edits.jsonl").read_text().splitlines():
        path = folder / f"{json.loads(line)['id']}.py"
        case = json.loads(line.replace("FILE", str(path)))
        if case["before"] is not None:
            path.write_bytes(case["before"].encode())
        yield case | {"path": path}


def rebuilt_line(case):
    """How `tama explain` must describe the file that the case leaves."""
    after = case["after"].encode()
    exact = f"{len(after)} bytes, SHA-256 {hashlib.sha256(after).hexdigest()[:12]}"
    return f"{case['path']} is read as python: {'a guess' if case.get('guess') else exact}"


def codex_approval(hooks_file, position=0):
    """What Codex puts in config.toml once its user has approved that hook."""
    group = json.loads(hooks_file.read_text())["hooks"]["PreToolUse"][position]
    definition = group | {"event_name": "pre_tool_use", "hooks": [group["hooks"][0] | {"async": False}]}
    digest = hashlib.sha256(json.dumps(definition, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
    return f'[hooks.state."{hooks_file}:pre_tool_use:{position}:0"]\ntrusted_hash = "sha256:{digest}"\n'


class HookJourney(Journey):
    def call(self, harness, tool, tool_input, **how):
        return self.tama("hook", COPIES, stdin=payload(harness, tool, tool_input, self.project), **how)

    def shell(self, command, **how):
        return self.call("claude", "Bash", {"command": command}, **how)

    def assert_passes(self, done):
        self.assertEqual((done.returncode, done.stderr, done.stdout), (0, "", ""))

    def assert_blocked(self, done, *phrases):
        self.assert_refused(done, BLOCKED, phrases)

    def assert_undecided(self, done, *phrases):
        self.assert_refused(done, UNDECIDED, phrases)

    def assert_refused(self, done, start, phrases=()):
        self.assertEqual((done.returncode, done.stderr[:len(start)]), (2, start), done.stderr)
        for phrase in phrases:
            self.assertIn(phrase, done.stderr)
