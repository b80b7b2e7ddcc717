"""`tama install git` beside the real husky and lefthook. Started by ./run."""

import os
import shutil

from journeys.scanning import COPY, LINK
from journeys.support import TAMA
from journeys.test_git_hook import Committing

from .packages import prefix_with

OWN_CHECK = "echo ran >>.git/runs && test ! -e veto"


class Managed:
    """A subclass gives the manager's files, and the command with which it writes its hooks."""

    def setUp(self):
        super().setUp()
        self.env["PATH"] = os.defpath  # as for a tama that is run from where it was built
        self.commit(self.files | {"a.sh": LINK})

    def assert_both_guard(self):
        self.write({"a.sh": COPY})
        self.assert_refused("commit", "-a")
        self.write({"a.sh": "echo\n", "veto": ""})
        self.assert_refused("commit", "-a", says="")
        (self.project / "veto").unlink()
        (self.project / ".git/runs").unlink()
        self.git("commit", "-qam", "Fine")
        self.assertEqual((self.project / ".git/runs").read_text(), "ran\n")
        self.assertIn("refused a copy", self.succeeds("doctor", "git"))

    def test_the_check_outlasts_its_next_run(self):
        self.activate()
        self.succeeds("install", "git")
        self.assertNotIn("added", self.succeeds("install", "git"))
        self.activate()
        self.assert_both_guard()
        self.assertNotIn(str(TAMA), self.git("log", "-p"))

    def test_and_its_first(self):
        self.succeeds("install", "git")
        self.write({"a.sh": COPY})
        self.assert_refused("commit", "-a")
        self.activate()
        self.assert_both_guard()

    def test_a_merge(self):
        self.git("switch", "-qc", "topic")
        self.commit({"b.sh": COPY})
        self.git("switch", "-q", "main")
        self.activate()
        self.succeeds("install", "git")
        self.commit({"c.sh": LINK})
        self.activate()
        self.assert_refused("merge", "--no-ff", "topic")

    def test_uninstall_leaves_it_as_it_was(self):
        self.activate()
        self.succeeds("install", "git")
        self.activate()
        self.succeeds("uninstall", "git")
        self.assertEqual(self.git("status", "--porcelain", "--ignored", "--", ":!.husky/_"), "")
        self.commit({"a.sh": COPY})
        self.assertIn("not checked", self.tama("doctor", "git").stdout)


class Husky(Managed, Committing):
    files = {".husky/pre-commit": OWN_CHECK}

    def activate(self):
        done = self.run_program(shutil.which("node"), prefix_with("husky") / "node_modules/husky/bin.js")
        self.assertEqual((done.returncode, done.stdout), (0, ""))

    def test_the_committed_line_blocks_nobody_who_has_no_tama(self):
        self.activate()
        self.succeeds("install", "git")
        self.git("config", "--unset", "tama.program")
        self.commit({"a.sh": COPY})


class Lefthook(Managed, Committing):
    files = {"lefthook.yml": f"pre-commit:\n  jobs:\n    - run: {OWN_CHECK}\n"}

    def activate(self):
        [program] = prefix_with("lefthook").glob("node_modules/lefthook-linux-*/bin/lefthook")
        self.env["LEFTHOOK_BIN"] = str(program)
        done = self.run_program(program, "install")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)


class LefthookInAHiddenFile(Lefthook):
    files = {".config/lefthook.toml": f'[pre-commit.commands.own]\nrun = "{OWN_CHECK}"\n'}
