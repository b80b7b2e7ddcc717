"""tama scan --fix. Each fixed program is run on a fake store, where its language is installed."""

import os
import shutil
import unittest

from .scanning import COPY, ScanJourney

TOOLS = f"{os.defpath}:{os.environ.get('PATH', '')}"
FAKE = '{"tokens": {"refresh_token": "fake"}}'

PYTHON = """\
#!/usr/bin/env python3
\"\"\"Seeds a home.
import nothing
\"\"\"
import shutil
from pathlib import Path

LOGIN = Path.home() / ".codex" / "auth.json"


def seed(home):
    shutil.copy(LOGIN, home)


seed("out")
"""
NODE = """\
import { copyFileSync, existsSync } from 'node:fs'
import { homedir } from 'node:os'

const login = homedir() + '/.codex/auth.json'
if (existsSync(login)) copyFileSync(login, 'out/auth.json')
"""
GO = """\
package main

import (
    "io/ioutil"
    "log"
    "os"
)

func main() {
    data, err := ioutil.ReadFile(os.Getenv("HOME") + "/.codex/auth.json")
    if err != nil {
        log.Fatal(err)
    }
    if err := ioutil.WriteFile("out/auth.json", data, 0o600); err != nil {
        log.Fatal(err)
    }
}
""".replace("    ", "\t")
RUST = """\
#![deny(warnings)]
use std::{env, path::Path};

mod seed {
    use std::fs;
    use std::path::Path;

    pub fn run(home: &Path) -> std::io::Result<()> {
        let login = home.join(".codex/auth.json");
        fs::copy(&login, "out/auth.json")?;
        Ok(())
    }
}

fn main() {
    seed::run(Path::new(&env::var("HOME").unwrap())).unwrap();
}
"""
SWIFT = """\
import Foundation

let login = FileManager.default.homeDirectoryForCurrentUser.appendingPathComponent(".codex/auth.json")
try FileManager.default.copyItem(at: login, to: URL(fileURLWithPath: "out/auth.json"))
"""
PY_HEAD = 'import os, shutil\nlogin = os.path.expanduser("~/.codex/auth.json")\n'
JS_HEAD = 'const fs = require("fs");\nconst login = require("os").homedir() + "/.codex/auth.json";\n'


def needs(program):
    return unittest.skipUnless(shutil.which(program, path=TOOLS), f"no {program}")


class Fixing(ScanJourney):
    def setUp(self):
        super().setUp()
        self.store = self.home / ".codex/auth.json"
        self.write({".codex/auth.json": FAKE}, self.home)

    def fixed(self, name, text):
        """The file after --fix, which must leave nothing to report."""
        self.write({name: text})
        done = self.tama("scan", "--strict", "--fix", name)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return (self.project / name).read_bytes().decode()

    def execute(self, program, *args):
        tools = {"GOCACHE": str(self.home / "go"), "GO111MODULE": "off", "PATH": TOOLS}
        return self.run_program(program, *args, env=tools)

    def assert_links(self, *argv):
        """From nothing, again, and over an old copy; and with the target as the store itself."""
        out = self.project / "out"
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        link = out / "auth.json"
        for before in (lambda: None, lambda: None, lambda: (link.unlink(), link.write_text("old"))):
            before()
            done = self.execute(*argv)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual((link.is_symlink(), link.resolve()), (True, self.store))
        shutil.rmtree(out)
        out.symlink_to(self.store.parent)
        self.execute(*argv)
        out.unlink()
        self.assertEqual((self.store.is_symlink(), self.store.read_text()), (False, FAKE))

    def assert_left(self, name, text, because):
        self.write({name: text})
        findings = self.findings("--fix", name)
        self.assertEqual((self.project / name).read_text(), text)
        self.assertIn(because, findings[0]["not_fixed"], text)


class Languages(Fixing):
    def test_shell(self):
        for copy, link in {
            "cp -pf ~/.codex/auth.json out # seed": "ln -sf ~/.codex/auth.json out # seed",
            'install -m 600 "${CODEX_HOME:-$HOME/.codex}/auth.json" \\\n  out/auth.json\nchmod 600 out/auth.json': (
                'ln -sf "${CODEX_HOME:-$HOME/.codex}/auth.json" \\\n  out/auth.json\nchmod 600 out/auth.json'
            ),
            "echo é; cat ~/.codex/auth.json >out/auth.json": "echo é; ln -sf ~/.codex/auth.json out/auth.json",
            "cp ~/.codex/auth.json out || exit": "[ -e ~/.codex/auth.json ] && ln -sf ~/.codex/auth.json out || exit",
        }.items():
            with self.subTest(copy):
                self.assertEqual(self.fixed("a.sh", copy), link)
                self.assert_links("sh", "-e", "a.sh")

    def test_python(self):
        text = self.fixed("a.py", PYTHON)
        self.assertIn('"""\nimport os\nfrom pathlib import Path\n\n\ndef link_store(src, dst):\n', text)
        self.assertNotIn("shutil", text)
        self.assert_links("python3", "a.py")
        self.store.unlink()
        self.assertIn("FileNotFoundError", self.execute("python3", "a.py").stderr)

    def test_pythons_other_forms(self):
        path = 'Path.home() / ".codex/auth.json"'
        for head, statement, kept in (
            ("from shutil import copy2, which\n", f'copy2(src={path}, dst="out")\nwhich("sh")', "import which\n"),
            ("import shutil as sh\nimport os\n", f'sh.copyfile({path}, "out/auth.json")', "import os\nfrom"),
            ("", f'def f():\n  import shutil\n  shutil.copy({path}, "out")\nf()', "def f():\n  link_store("),
            ("", f'data = ({path}).read_text()\nPath("out/auth.json").write_text(data)', "resolve(strict=True)\n"),
            ("", f'login = {path}\nPath("out/auth.json").write_bytes(login.read_bytes())', "import os\nfrom"),
            ("import shutil\n", f'def f() -> None:\n\tshutil.copy({path}, "out")\nf()', "-> str:\n\t"),
        ):
            with self.subTest(statement):
                self.assertIn(kept, self.fixed("a.py", f"{head}from pathlib import Path\n{statement}\n"))
                self.assert_links("python3", "a.py")

    @needs("node")
    def test_javascript(self):
        text = self.fixed("a.mjs", NODE)
        self.assertTrue(text.startswith("import * as fs from 'node:fs'\nimport { existsSync } from 'node:fs'\n"), text)
        self.assert_links("node", "a.mjs")
        copy = 'fs.writeFileSync("out/auth.json", fs.readFileSync(login), { mode: 0o600 });'
        text = self.fixed("b.cjs", JS_HEAD + copy)
        self.assertTrue(text.startswith(JS_HEAD + 'linkStoreSync(login, "out/auth.json");\n\n'), text)
        self.assert_links("node", "b.cjs")
        self.fixed("d.js", JS_HEAD + 'const a = fs.readFileSync(login, "utf8");\nfs.writeFileSync("out/auth.json", a);')
        self.assert_links("node", "d.js")
        self.fixed("c.js", 'require("fs").copyFileSync(process.env.HOME + "/.codex/auth.json", "out/auth.json");\n')
        self.assert_links("node", "c.js")

    @needs("node")
    def test_a_promise_stays_a_promise(self):
        head = 'import fs from "node:fs/promises";\nconst login = `${process.env.HOME}/.codex/auth.json`;\n'
        text = self.fixed("a.mjs", head + 'await fs.copyFile(login, "out/auth.json").catch(() => process.exit(3));\n')
        self.assertTrue(text.startswith('import * as nodeFs from "node:fs";\nconst login'), text)
        self.assert_links("node", "a.mjs")
        self.store.unlink()
        self.assertEqual(self.execute("node", "a.mjs").returncode, 3)

    def test_typescript(self):
        self.assertIn("(source: fs.PathLike, target: fs.PathLike): void {", self.fixed("a.mts", NODE))
        if shutil.which("node") and self.execute("node", "--experimental-strip-types", "-e", "").returncode == 0:
            self.assert_links("node", "--experimental-strip-types", "a.mts")

    @needs("ruby")
    def test_ruby(self):
        login = 'File.expand_path("~/.codex/auth.json")'
        for text in (
            f'require "fileutils"\nclass Seed\n  def run\n    FileUtils.cp {login}, "out"\n  end\nend\nSeed.new.run\n',
            f'# Seeds.\ndata = File.binread({login})\nFile.binwrite("out/auth.json", data)\n',
            f'# frozen_string_literal: true\nFile.write("out/auth.json", File.read({login}))\n',
        ):
            with self.subTest(text):
                self.assertTrue(self.fixed("a.rb", text).startswith(text.split("\n")[0]))
                self.assert_links("ruby", "-w", "a.rb")

    @needs("go")
    def test_go(self):
        text = self.fixed("main.go", GO)
        self.assertIn('import (\n\t"log"\n\t"os"\n\t"path/filepath"\n)\n', text)
        done = self.execute("go", "build", "-o", "seed", "main.go")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assert_links(self.project / "seed")

    @needs("rustc")
    def test_rust(self):
        if self.execute("rustc", "--version").returncode:
            self.skipTest("rustc needs the real home")
        copy = 'fs::copy(&login, "out/auth.json")?;'
        for statements in (
            copy,
            'fs::write("out/auth.json", fs::read(&login)?)?;',
            'let to = Path::new("out").join("auth.json");\n        let data = fs::read(&login).unwrap();\n'
            '        fs::write(&to, &data).unwrap();\n        assert!(to.exists());',
        ):
            with self.subTest(statements):
                self.fixed("seed.rs", RUST.replace(copy, statements))
                done = self.execute("rustc", "--edition=2021", "seed.rs")
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assert_links(self.project / "seed")

    def test_swift(self):
        text = self.fixed("main.swift", SWIFT)
        self.assertTrue(text.startswith(SWIFT.replace("FileManager.default.copyItem", "linkStore")), text)
        self.assertIn("\nprivate func linkStore(at source: URL, to target: URL) throws {\n", text)


class Files(Fixing):
    def test_a_bom_line_ends_and_the_mode_are_kept(self):
        plain = self.fixed("a.py", PYTHON)
        self.write({"b.py": "\ufeff" + PYTHON.replace("\n", "\r\n")})
        (self.project / "b.py").chmod(0o751)
        self.assertEqual(self.tama("scan", "--fix").stdout, "No findings in 2 files; 1 fixed.\n")
        self.assertEqual((self.project / "b.py").read_bytes().decode(), "\ufeff" + plain.replace("\n", "\r\n"))
        self.assertEqual((self.project / "b.py").stat().st_mode & 0o777, 0o751)

    def test_a_helper_is_added_once(self):
        once = self.fixed("a.py", PY_HEAD + 'shutil.copy(login, "a")\nshutil.copy(login, "b")\nshutil.rmtree("c")\n')
        twice = self.fixed("a.py", once + 'shutil.copy(login, "d")\n')
        self.assertEqual(twice, once + 'link_store(login, "d")\n')
        self.assertEqual(twice.count("def "), 1)

    def test_a_path_from_another_file(self):
        self.write({"names.py": PY_HEAD})
        self.fixed("a.py", 'import shutil\nfrom names import login\nshutil.copy(login, "out")\n')
        self.assert_links("python3", "a.py")

    def test_a_dry_run_prints_the_patch_that_the_fix_would_make(self):
        files = {"a b/é.py": PYTHON, "a.sh": COPY.rstrip(), "left.sh": "scp ~/.codex/auth.json host:\n"}
        self.init()
        self.commit(files)
        done = self.tama("scan", "--fix", "--dry-run")
        self.assertEqual((done.returncode, self.git("status", "--short")), (1, ""))
        self.assertEqual(
            done.stderr,
            "tama scan: left.sh:1: not fixed: a link works only for a copy that stays on this machine\n"
            "3 findings in 3 files; 2 fixable with --fix.\n",
        )
        self.git("apply", "--cached", stdin=done.stdout)
        self.assertEqual(self.files("--fix"), ["left.sh"])
        self.assertEqual(self.git("diff"), "")

    def test_what_is_excused_is_not_touched(self):
        text = "# tama:allow meant\n" + COPY
        self.assertEqual(self.fixed("a.sh", text), text)

    def test_misuse(self):
        for args in (["--dry-run"], ["--fix", "--staged"], ["--fix", "-"], ["--fix", "--dry-run", "--format=json"]):
            self.assert_trouble(*args, says="--")


class Left(Fixing):
    def test_shell(self):
        for text, because in {
            "cp ~/.claude/.credentials.json out/": "not safe",
            "cp ~/.codex/auth.json ~/.codex/auth.json.bak": "no backup",
            "cp ~/.codex/auth.json ~/accounts/$1.json": "accounts apart",
            "cp -r ~/.codex out/": "whole folder",
            "cp ~/.codex/auth.json ~/.codex/config.toml out/": "other files",
            'for f in config.toml auth.json; do cp ~/.codex/$f out/; done': "other files",
            "for f in ~/.codex/auth.json ~/.gemini/oauth_creds.json; do cp $f out/; done": "other files",
            "for to in out backup; do cp ~/.codex/auth.json $to/; done": "every target",
            "cp -n ~/.codex/auth.json out/": "its options",
            "cd ~/.codex\ncp auth.json /srv/": "relative path",
            'cp "$1/.codex/auth.json" out/': "relative path",
            'cp ~/.codex/auth.json "$CODEX_HOME/auth.json"': "store itself",
            COPY + "sed -i s/a/b/ out/auth.json": "",
            COPY + "chmod 444 out/auth.json": "line 2 may change",
            COPY + "rm ~/.codex/auth.json": "line 2 may change",
            COPY + "codex logout": "signs",
            'to=out/a\ncp ~/.codex/auth.json "$to"\nalso=$to\nscrub "$also"': "line 4 may change",
            "# The containers mount this.\n\n" + COPY: "speaks of containers",
            COPY + 'for f in out/*; do scrub "$f"; done': "line 2 may change",
            COPY + "chmod 644 out/*": "line 2 may change",
            "cp ~/.codex/auth.json /Volumes/stick/": "other machines read",
            COPY + "chown -R agent out": "uses chown",
            COPY + "docker run -v ./out:/root/.codex img": "stays on this machine",
            "ln -s ~/.codex/auth.json out/ || " + COPY: "another statement",
            "# Codex refuses a symlink here.\n" + COPY: "speaks of links",
            'seed() { cp "$1" out/; }\nseed ~/.codex/auth.json': "by a function",
            f"sh -c '{COPY}'": "inside a text",
            "! " + COPY: "part of a command",
        }.items():
            with self.subTest(text):
                self.assert_left("a.sh", text + "\n", because)

    def test_source(self):
        for name, text, because in (
            ("a.py", 'dst = "out/a"\nshutil.copy(login, dst)\nscrub(dst)', "line 5 may change"),
            ("a.py", 'shutil.copy(login, "out/a.json")\nopen("out/a.json", "w").write("{}")', "another statement"),
            ("a.py", 'def seed(dst):\n    shutil.copy(login, dst)\n    return dst', "line 5 may change"),
            ("a.py", 'shutil.copy(login, "out")\nos.remove(login)', "line 4 may change"),
            ("a.py", 'shutil.copy(login, "out", follow_symlinks=False)', "its arguments"),
            ("a.py", 'if os.name == "nt":\n    shutil.copy(login, "out")', "uses nt"),
            ("a.py", 'made = shutil.copy(login, "out")\nscrub(made)', "line 4 may change"),
            ("a.py", 'shutil.copy(login, home)\nfor f in os.listdir(home):\n    scrub(f)', "line 4 may change"),
            ("a.py", 'link_store = 1\nshutil.copy(login, "out")', "is taken"),
            ("a.js", 'fs.copyFile(login, "out/a", () => {});', "its arguments"),
            ("a.js", 'fs.writeFileSync("out/a", fs.readFileSync(login) + "\\n");', "other than the whole"),
            ("a.js", 'box.copyFileSync(login, "out/a");', "standard library"),
        ):
            with self.subTest(text):
                self.assert_left(name, (PY_HEAD if name == "a.py" else JS_HEAD) + text + "\n", because)
        self.assert_left("main.go", GO.replace("log.Fatal(err)", "log.Fatal(err, len(data))"), "for it alone")
        self.assert_left("Makefile", "all:\n\t" + COPY, "inside a text")
