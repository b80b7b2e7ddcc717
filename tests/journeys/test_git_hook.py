"""The commit hook through real commits, the pre-commit framework, and the CI jobs."""

import json
import os
import re
import shutil
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

from .scanning import BLOCKED, COPY, LINK, ScanJourney
from .support import ROOT, TAMA


class Committing(ScanJourney):
    def setUp(self):
        super().setUp()
        self.init()
        self.hooks = self.project / ".git/hooks"

    def succeeds(self, *args, **how):
        done = self.tama(*args, **how)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def assert_refused(self, *args, says=BLOCKED, **how):
        done = self.run_program("git", *args, "-m", "Try", **how)
        self.assertNotEqual(done.returncode, 0)
        self.assertIn(says, done.stderr)
        return done.stderr


class Hook(Committing):
    def add_hook(self, path, text):
        self.write({path: text})
        (self.project / path).chmod(0o755)

    def test_every_way_of_committing(self):
        self.succeeds("install", "git")
        self.write({"sub/a.sh": COPY, "b.sh": LINK})
        self.git("add", ".")
        self.assertIn("\nsub/a.sh: cp of codex (~/.codex/auth.json): " + COPY, self.assert_refused("commit"))
        self.assertEqual(self.run_program("git", "commit", "-qm", "Only b", "b.sh").stderr, "")
        self.commit({"sub/a.sh": LINK})
        self.write({"sub/a.sh": COPY})
        for args in (["-a"], ["a.sh"], ["-i", "a.sh"], ["-a", "--amend"]):
            self.assert_refused("commit", *args, cwd=self.project / "sub")
        self.assertEqual(self.git("rev-list", "--count", "HEAD"), "2")

    def test_an_index_that_only_git_reads(self):
        self.succeeds("install", "git")
        self.git("config", "core.splitIndex", "true")
        self.commit({"a.sh": LINK})
        self.write({"a.sh": COPY})
        self.assert_refused("commit", "-a")
        self.assert_refused("commit", "a.sh")

    def test_merges(self):
        self.commit({"a.sh": LINK})
        self.git("switch", "-qc", "topic")
        self.commit({"b.sh": COPY})
        self.git("switch", "-q", "main")
        self.succeeds("install", "git")
        self.assert_refused("merge", "--no-ff", "topic")
        self.assert_refused("commit")
        self.commit({"b.sh": LINK})

    def test_linked_worktrees(self):
        self.commit({"a.sh": LINK})
        self.git("worktree", "add", "-q", "../linked")
        self.succeeds("install", "git", cwd=self.home / "linked")
        for checkout in (self.project, self.home / "linked"):
            self.write({"a.sh": COPY}, checkout)
            self.assert_refused("commit", "-a", cwd=checkout)

    def test_hooks_path(self):
        self.git("config", "core.hooksPath", "my hooks")
        self.write({"sub/a.sh": COPY})
        self.succeeds("install", "git", cwd=self.project / "sub")
        self.assertEqual(sorted(os.listdir(self.project / "my hooks")), ["pre-commit", "pre-merge-commit"])
        self.git("add", "sub")
        self.assert_refused("commit")

    def test_an_earlier_hook_runs_first_and_comes_back(self):
        earlier = "#!/bin/sh\necho ran >>.git/runs\n[ ! -e veto ] || { echo vetoed >&2; exit 1; }\n"
        self.add_hook(".git/hooks/pre-commit", earlier)
        before = sorted(os.listdir(self.hooks))
        self.assertIn("would write", self.succeeds("install", "git", "--dry-run"))
        self.assertEqual(sorted(os.listdir(self.hooks)), before)
        self.succeeds("install", "git")
        self.assertIn("already", self.succeeds("install", "git"))
        self.commit({"a.sh": LINK})
        self.assertEqual((self.project / ".git/runs").read_text(), "ran\n")
        self.write({"a.sh": COPY})
        self.assert_refused("commit", "-a")
        self.write({"a.sh": "echo\n", "veto": ""})
        self.assert_refused("commit", "-a", says="vetoed")
        self.succeeds("uninstall", "git")
        self.assertEqual(sorted(os.listdir(self.hooks)), before)
        self.assertEqual((self.hooks / "pre-commit").read_text(), earlier)

    def test_an_earlier_hook_that_goes_by_its_own_name(self):
        self.write({".git/hooks/dispatch": 'basename "$0" >.git/ran-as\n'})
        self.add_hook(".git/hooks/any", '#!/bin/sh\nbasename "$0" >.git/ran-as\n')
        self.add_hook("tools/any", '#!/bin/sh\n[ -d "$(dirname "$0")/../../tools" ] && basename "$0" >.git/ran-as\n')
        python = "import os, sys; print(os.path.basename({}), file=open('.git/ran-as', 'w'))"
        for earlier in (
            '#!/usr/bin/env sh\n. "$(dirname "$0")/dispatch"\n',
            '#!/usr/bin/env bash\necho "${BASH_SOURCE[0]##*/}" >.git/ran-as\n',
            f"#!{sys.executable}\n{python.format('sys.argv[0]')}",
            f"#!{sys.executable}\n{python.format('os.path.realpath(__file__)')}",
            "any", "../../tools/any",
        ):
            with self.subTest(earlier):
                if earlier.startswith("#!"):
                    self.add_hook(".git/hooks/pre-commit", earlier)
                else:
                    (self.hooks / "pre-commit").symlink_to(earlier)
                self.succeeds("install", "git")
                self.git("commit", "--allow-empty", "-qm", "Try")
                self.assertEqual((self.project / ".git/ran-as").read_text(), "pre-commit\n")
                self.assertEqual(list(self.project.glob(".git/.tama*")), [])
                self.succeeds("uninstall", "git")
                (self.hooks / "pre-commit").unlink()
                (self.project / ".git/ran-as").unlink()

    def test_a_merge_hook_that_is_a_link_to_the_commit_hook(self):
        self.commit({"a.sh": LINK})
        self.git("switch", "-qc", "topic")
        self.commit({"b.sh": LINK})
        self.git("switch", "-q", "main")
        self.add_hook(".git/hooks/pre-commit", '#!/bin/sh\nbasename "$0" >>.git/ran-as\n')
        (self.hooks / "pre-merge-commit").symlink_to("pre-commit")
        self.succeeds("install", "git")
        self.git("merge", "--no-ff", "-qm", "Merge", "topic")
        self.assertEqual((self.project / ".git/ran-as").read_text(), "pre-merge-commit\n")

    def test_doctor_sees_that_an_older_script_misnames_the_earlier_hook(self):
        self.add_hook(".git/hooks/pre-commit", "#!/usr/bin/env bash\necho $BASH_SOURCE\n")
        self.succeeds("install", "git")
        start = (self.hooks / "pre-commit").read_text().split("\n\n")[0]
        self.add_hook(".git/hooks/pre-commit", f'{start}\nif [ -x "$0.before-tama" ]; then\n    "$0.before-tama"\nfi')
        self.assertIn("under another name", self.tama("doctor", "git").stdout)
        self.succeeds("install", "git")
        self.succeeds("doctor", "git")

    def test_a_managers_file_that_cannot_be_joined_gets_the_line_to_add(self):
        self.write({"lefthook.yml": "", "lefthook-local.yml": "pre-commit:\n  commands:\n"})
        done = self.tama("install", "git")
        self.assertEqual((done.returncode, "lefthook-local.yml" in done.stderr), (2, True))
        self.assertIn("will be replaced when lefthook next runs", self.tama("doctor", "git").stdout)
        line = done.stderr.split("again: ")[1]
        self.write({"lefthook-local.yml": f"pre-commit:\n  commands:\n    mine:\n      run: {line}"})
        self.succeeds("install", "git")
        self.succeeds("doctor", "git")
        self.assertIn("still runs tama for pre-commit", self.succeeds("uninstall", "git"))

    def test_huskys_scripts_where_git_runs_them_directly(self):
        own = '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n\nexec true\n'
        self.add_hook(".husky/pre-commit", own)
        self.write({".husky/_/husky.sh": "", "a.sh": COPY})
        self.git("config", "core.hooksPath", ".husky")
        self.succeeds("install", "git")
        self.git("add", "a.sh")
        self.assert_refused("commit")
        self.assertIn("husky runs tama", self.succeeds("doctor", "git"))
        self.succeeds("uninstall", "git")
        self.assertEqual(sorted(os.listdir(self.project / ".husky")), ["_", "pre-commit"])
        self.assertEqual((self.project / ".husky/pre-commit").read_text(), own)

    def test_hooks_that_the_project_commits_get_a_line_that_is_safe_to_commit(self):
        self.add_hook(".githooks/pre-commit", "#!/bin/sh\necho ran >>.git/runs\n")
        self.git("config", "core.hooksPath", ".githooks")
        self.commit({"b.sh": LINK})
        self.assertIn("safe to commit", self.succeeds("install", "git"))
        self.assertNotIn(str(TAMA), (self.project / ".githooks/pre-commit").read_text())
        self.assertIn("the project runs tama", self.succeeds("doctor", "git"))
        self.write({"b.sh": COPY})
        self.assert_refused("commit", "-a")
        self.succeeds("uninstall", "git")
        self.assertEqual(self.git("status", "--short"), "M b.sh")

    def test_a_committed_hook_that_is_no_shell_script_is_kept_and_the_user_told(self):
        self.add_hook(".githooks/pre-commit", f"#!{sys.executable}\n")
        self.git("config", "core.hooksPath", ".githooks")
        self.commit({"b.sh": LINK})
        self.assertIn("that folder is committed", self.succeeds("install", "git"))
        self.write({"b.sh": COPY})
        self.assert_refused("commit", "b.sh")

    def test_hooks_that_are_switched_off(self):
        self.git("config", "core.hooksPath", "/dev/null")
        self.assertIn("switched off, as core.hooksPath is /dev/null", self.tama("install", "git").stderr)

    def test_another_manager_is_named(self):
        self.add_hook(".git/hooks/pre-commit", '#!/bin/sh\n[ "$SKIP_SIMPLE_GIT_HOOKS" = 1 ] && exit 0\n')
        self.assertRegex(self.succeeds("install", "git"), "simple-git-hooks will write over it.*\n.*scan --staged")

    def test_an_earlier_hook_that_is_a_link_is_not_written_through(self):
        self.add_hook("check", "#!/bin/sh\necho vetoed >&2; exit 1\n")
        (self.hooks / "pre-commit").symlink_to("../../check")
        self.succeeds("install", "git")
        self.assert_refused("commit", "--allow-empty", says="vetoed")
        self.succeeds("uninstall", "git")
        self.assertEqual(os.readlink(self.hooks / "pre-commit"), "../../check")

    def test_installs_at_once_keep_the_earlier_hook(self):
        self.add_hook(".git/hooks/pre-commit", "#!/bin/sh\n")
        for _ in range(4):
            with ThreadPoolExecutor(6) as pool:
                list(pool.map(lambda _: self.succeeds("install", "git"), range(6)))
            self.succeeds("uninstall", "git")
            self.assertEqual((self.hooks / "pre-commit").read_text(), "#!/bin/sh\n")

    def test_an_earlier_hook_comes_back_after_an_interrupted_install(self):
        self.add_hook(".git/hooks/pre-commit.before-tama", "#!/bin/sh\n")
        self.assertEqual(self.tama("doctor", "git").returncode, 1)
        self.succeeds("uninstall", "git")
        self.assertEqual((self.hooks / "pre-commit").read_text(), "#!/bin/sh\n")

    def test_two_earlier_hooks_are_never_reduced_to_one(self):
        self.add_hook(".git/hooks/pre-commit", "#!/bin/sh\necho one\n")
        self.succeeds("install", "git")
        self.add_hook(".git/hooks/pre-commit", "#!/bin/sh\necho two\n")
        done = self.tama("install", "git")
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("cannot keep both", done.stderr)
        self.assertIn("one", (self.hooks / "pre-commit.before-tama").read_text())

    def test_a_commit_is_refused_when_the_program_is_gone(self):
        for folder in ("bin", "libexec"):
            shutil.copytree(TAMA.parent.parent / folder, self.home / "it's here" / folder)
        self.run_program(self.home / "it's here/bin/tama", "install", "git")
        self.env["PATH"] = os.pathsep.join(["/usr/bin", "/bin"])
        self.commit({"a.sh": LINK})
        shutil.rmtree(self.home / "it's here")
        self.assert_refused("commit", "--allow-empty", says="tama is gone")

    def test_doctor_tries_the_hook(self):
        self.succeeds("install", "git")
        self.assertIn("pre-commit refused a copy", self.tama("doctor").stdout)
        (self.hooks / "pre-merge-commit").chmod(0o644)
        done = self.tama("doctor")
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("pre-merge-commit is not executable", done.stdout)

    def test_outside_a_repository(self):
        done = self.tama("install", "git", cwd=self.home)
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("not a git repository", done.stderr)


class Integrations(Committing):
    @unittest.skipUnless(shutil.which("pre-commit", path=os.defpath), "pre-commit is not installed")
    def test_the_pre_commit_framework(self):
        source = self.home / "tama"
        shutil.copytree(ROOT / "hooks/git", source / "hooks/git")
        shutil.copy(ROOT / ".pre-commit-hooks.yaml", source)
        for args in (["init", "-q"], ["add", "."], ["commit", "-qm", "Release"], ["tag", "v1"]):
            self.git(*args, cwd=source)
        config = {"repos": [{"repo": f"file://{source}", "rev": "v1", "hooks": [{"id": "tama"}]}]}
        self.run_program("pre-commit", "install")
        self.commit({".pre-commit-config.yaml": json.dumps(config), "-a.sh": LINK, "notes.txt": COPY})
        self.write({"-a.sh": COPY})
        self.assertIn("-a.sh: cp of codex", self.assert_refused("commit", "-a"))

    @unittest.skipUnless(shutil.which("pre-commit", path=os.defpath), "pre-commit is not installed")
    def test_beside_the_pre_commit_framework_in_either_order(self):
        own = {"id": "own", "name": "own", "language": "system", "entry": "sh -c 'echo own >>.git/runs'"}
        self.commit({".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": [own]}]})})
        ours, theirs = [TAMA, "install", "git"], ["pre-commit", "install"]
        for number, order in enumerate(([theirs, ours, theirs], [ours, theirs, ours])):
            self.write({".git/hooks/pre-commit": "#!/bin/sh\necho earlier >.git/runs\n", "a.sh": COPY})
            (self.hooks / "pre-commit").chmod(0o755)
            for command in order:
                self.assertEqual(self.run_program(*command).returncode, 0)
            self.git("add", "a.sh")
            self.assert_refused("commit")
            self.commit({"a.sh": f"echo {number}\n"})
            self.assertEqual((self.project / ".git/runs").read_text(), "earlier\nown\n")
            self.succeeds("doctor", "git")
            self.succeeds("uninstall", "git")
            self.run_program("pre-commit", "uninstall")
            self.assertIn("earlier", (self.hooks / "pre-commit").read_text())

    def test_the_actions_scan(self):
        self.commit({"old.sh": COPY})
        self.commit({"new.sh": COPY})
        script = ROOT / "hooks/git/action/scan.sh"
        done = self.run_program(script, env={"TAMA_DIFF": "HEAD~...HEAD", "TAMA_SARIF": "tama.sarif"})
        self.assertEqual((done.returncode, re.findall("^::error file=(.*?),", done.stdout, re.M)), (1, ["new.sh"]))
        self.assertEqual(len(json.loads((self.project / "tama.sarif").read_text())["runs"][0]["results"]), 1)
        self.assertEqual(self.run_program(script, env={"TAMA_DIFF": "HEAD"}).returncode, 0)
        self.assertEqual(self.run_program(script, env={"TAMA_PATH": "$(absent)"}).returncode, 2)

    def test_the_gitlab_jobs_script(self):
        base = self.commit({"old.sh": COPY})
        self.commit({"new.sh": COPY})
        job = (ROOT / "hooks/git/gitlab-ci.yml").read_text()
        script = "\n".join(re.findall(r"^    - (.*)", job.split("\n  script:")[1], re.M))
        for env, paths in (({}, ["new.sh", "old.sh"]), ({"CI_MERGE_REQUEST_DIFF_BASE_SHA": base}, ["new.sh"])):
            self.assertEqual(self.run_program("sh", "-ec", script, env=env).returncode, 1)
            report = json.loads((self.project / "gl-code-quality-report.json").read_text())
            self.assertEqual([issue["location"]["path"] for issue in report], paths)
