"""What every journey needs: the built program, a scratch home, and a cleared environment."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TAMA = Path(os.environ.get("TAMA", ROOT / "build/bin/tama")).resolve()
SANITIZED = b"__sanitizer" in TAMA.read_bytes()
SANITIZER_SETTINGS = {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}


class Journey(unittest.TestCase):
    """Each test gets an empty `self.home` and, inside it, a working folder `self.project`."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.home = Path(scratch.name).resolve()
        self.project = self.home / "project"
        self.project.mkdir()
        self.env = {
            "HOME": str(self.home),
            "PATH": f"{TAMA.parent}:{os.defpath}",
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_AUTHOR_NAME": "dev",
            "GIT_AUTHOR_EMAIL": "dev@example.com",
            "GIT_COMMITTER_NAME": "dev",
            "GIT_COMMITTER_EMAIL": "dev@example.com",
            **SANITIZER_SETTINGS,
        }

    def write(self, files, root=None):
        """Writes {name: text or bytes} below `root`, by default the project."""
        for name, content in files.items():
            path = (root or self.project) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def run_program(self, *argv, cwd=None, stdin="", env=None, timeout=120, **more):
        """Runs to the end; death by a signal is never an expected result."""
        done = subprocess.run(
            [str(word) for word in argv],
            cwd=cwd or self.project,
            env=self.env | (env or {}),
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            timeout=timeout,
            **more,
        )
        done.stdout, done.stderr = (text.decode(errors="replace") for text in (done.stdout, done.stderr))
        self.assertGreaterEqual(done.returncode, 0, done.stderr)
        return done

    def tama(self, *args, **how):
        return self.run_program(TAMA, *args, **how)

    def git(self, *args, **how):
        done = self.run_program("git", *args, **how)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.strip()

    def findings(self, *args, **how):
        """The findings of a scan that must read everything."""
        done = self.tama("scan", "--format", "json", *args, **how)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        findings = json.loads(done.stdout)["findings"]
        self.assertEqual(done.returncode, int(bool(findings)))
        return findings

    def hook(self, tool, tool_input, *gates, cwd=None, **how):
        cwd = cwd or self.project
        payload = {"hook_event_name": "PreToolUse", "cwd": str(cwd), "tool_name": tool, "tool_input": tool_input}
        return self.tama("hook", *gates, stdin=json.dumps(payload), cwd=cwd, **how)
