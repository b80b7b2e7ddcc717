"""The small commands: help, stores and explain."""

import json
import shutil

from .calls import BLOCKED, COPIES, COPYING, SHELL_COPY, HookJourney
from .support import TAMA


class Program(HookJourney):
    def test_help_and_version(self):
        self.assertRegex(self.tama("--version").stdout, r"^tama \d+\.\d+\.\d+\n$")
        for command in "scan install uninstall doctor explain log stores hooks hook".split():
            self.assertIn(f"\n  {command} ", self.tama("--help").stdout)
            self.assertTrue(self.tama("help", command).stdout.startswith(f"usage: tama {command}"))

    def test_mistakes_are_named(self):
        self.assert_refused(self.tama(), "usage: tama")
        self.assert_refused(self.tama("scna"), 'tama: unknown command "scna"')
        self.assert_refused(self.tama("stores", "codex"), 'tama stores: unexpected "codex"')
        self.assert_refused(self.tama("hooks", "declare"), "tama hooks: expected")
        self.assert_refused(self.tama("log", "--last", "few"), "tama log: --last needs a number")

    def test_a_missing_scanner_is_named(self):
        alone = shutil.copy(TAMA, self.project)
        self.assert_refused(self.run_program(alone, "scan"), "tama: cannot run the scanner", ["tama-walk"])

    def test_stores_lists_the_built_in_ones_and_those_of_a_file(self):
        own = {"version": 1, "stores": [{"id": "acme", "name": "Acme\x1b", "paths": ["~/.acme/session.json"]}]}
        self.write({"own.json": json.dumps(own), "bad.json": '{"version": 1, "stores": [{"id": "x", "pths": []}]}'})
        listed = self.tama("stores", "--stores", "own.json").stdout
        for phrase in ("codex (Codex)\n  files     ~/.codex/auth.json\n", "moved by  $CODEX_HOME", "~/.acme/session"):
            self.assertIn(phrase, listed)
        self.assertNotIn("\x1b", listed)
        self.assert_refused(self.tama("stores", "--stores", "bad.json"), "tama stores: bad.json: ", ['"x"', "pths"])

    def test_stores_lists_the_projects_own(self):
        stores = [{"id": "acme", "name": "Acme", "paths": ["~/.acme/session.json"]}]
        self.write({".tama.json": json.dumps({"version": 1, "stores": stores}), "sub/x": ""})
        for args in ([], ["--stores", "../.tama.json"]):
            self.assertEqual(self.tama("stores", *args, cwd=self.project / "sub").stdout.count("acme (Acme)"), 1)
        self.write({".tama.json": "{"})
        self.assert_refused(self.tama("stores"), "tama stores: ", [".tama.json is not valid JSON"])


class Explain(HookJourney):
    def test_a_command_shows_its_effects_and_the_hooks_own_refusal(self):
        command = 'cd ~/.codex\nfrom=auth.json\ncp "$from" /tmp/out'
        done = self.tama("explain", command)
        self.assertEqual(done.returncode, 1)
        self.assertIn(f"copies {self.home}/.codex/auth.json to /tmp/out", done.stdout)
        self.assertIn("   2  from=auth.json", done.stdout)
        self.assertIn("".join(f"  {line}" for line in self.shell(command).stderr.splitlines(True)), done.stdout)

    def test_a_notebook_is_read_as_the_hook_reads_it(self):
        self.write({"a.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": COPYING}]})})
        done = self.tama("explain", "--file", "a.ipynb")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("Line 1: shutil.copy copies Codex", done.stdout)

    def test_a_pass(self):
        done = self.tama("explain", "ln -s ~/.codex/auth.json out")
        self.assertEqual((done.returncode, f"{COPIES} passes." in done.stdout), (0, True))
        self.assertIn("block-keychain-prompt-commands is not declared", done.stdout)
        self.assertFalse((self.project / "out").is_symlink())

    def test_files(self):
        self.write({"a.py": COPYING, "a.sh": SHELL_COPY, "a.txt": ""})
        for name in ("a.py", "a.sh"):
            self.assertIn(BLOCKED, self.tama("explain", "--file", name).stdout)
        self.assert_refused(self.tama("explain", "--file", "a.txt"), "tama explain: a.txt is in no language")
        self.assert_refused(self.tama("explain", "--file", "b.py"), "tama explain: cannot read", ["b.py"])
        self.assert_refused(self.tama("explain", "--file", "../.codex/auth.json"), "tama explain: ", ["never opens"])
        self.assertEqual(self.tama("log", "--json").stdout, "")

    def test_a_command_must_be_one_word(self):
        self.assert_refused(self.tama("explain", "cp", "a", "b"), "tama explain: expected one COMMAND, in quotes")
