"""Building, packing and installing, as a user or a packager does."""

import json
import os
import shutil
import subprocess
import tarfile
import unittest

from journeys.support import ROOT, TAMA, Journey

TOOLCHAIN = {name: os.environ[name] for name in ("PATH", "PKG_CONFIG_PATH") if name in os.environ}
COPY = "cp ~/.codex/auth.json out\n"
MAKE_ANSWERS_QUIETLY = not subprocess.check_output(["make", "--version"]).startswith(b"GNU Make 3.")
is_sanitized = b"__sanitizer" in TAMA.read_bytes()


class Release(Journey):
    def make(self, folder, *args, status=0, env=None):
        argv = ["make", "-j2", "CFLAGS=-O0", *args]
        done = self.run_program(*argv, cwd=folder, env=TOOLCHAIN | (env or {}), timeout=400)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def unpack_release(self):
        self.make(ROOT, "dist", f"BUILD={self.home}/build")
        version = self.tama("--version").stdout.split()[1]
        with tarfile.open(self.home / f"build/tama-{version}.tar.gz") as archive:
            self.assertEqual({name.split("/")[0] for name in archive.getnames()}, {f"tama-{version}"})
        self.run_program("tar", "-xzf", self.home / f"build/tama-{version}.tar.gz", cwd=self.home)
        return self.home / f"tama-{version}"

    def assert_works(self, prefix):
        tama = prefix / "bin/tama"
        self.write({"a.sh": COPY})
        scan = self.run_program(tama, "scan", "--format", "json", ".")
        self.assertEqual([finding["store"] for finding in json.loads(scan.stdout)["findings"]], ["codex"])
        call = {"cwd": str(self.project), "tool_name": "Bash", "tool_input": {"command": COPY}}
        hook = self.run_program(tama, "hook", "block-credential-copies", stdin=json.dumps(call))
        self.assertEqual(hook.returncode, 2)
        self.assertIn("BLOCKED: this copies a credential store", hook.stderr)
        for page in ROOT.glob("man/*.[1-9]"):
            self.assertEqual((prefix / f"share/man/man{page.suffix[1]}" / page.name).read_bytes(), page.read_bytes())
        self.assertTrue((prefix / "share/man/man1/tama.1").is_file())
        self.assertTrue(os.access(prefix / "libexec/tama/tama-http", os.X_OK))

    @unittest.skipIf(is_sanitized, "builds its own programs")
    def test_installed_from_the_tarball_into_a_staging_folder(self):
        sources = self.unpack_release()
        where = [f"DESTDIR={self.home}/staging area", "PREFIX=/opt/tama"]
        self.make(sources, "install", "STATIC=no", *where)
        prefix = shutil.copytree(self.home / "staging area/opt/tama", self.home / "opt")
        self.make(sources, "uninstall", *where)
        self.assertEqual([path for path in (self.home / "staging area").rglob("*") if path.is_file()], [])
        shutil.rmtree(sources)
        self.assert_works(prefix)

    @unittest.skipIf(is_sanitized, "builds its own programs")
    def test_installed_from_a_git_url(self):
        origin, clone = self.unpack_release(), self.home / "clone"
        for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Import"]):
            self.git(*command, cwd=origin)
        self.git("clone", "-q", origin.as_uri(), clone)
        self.write({"it's $here/a.sh": COPY}, self.home)
        found = self.make(clone, "scan", "DIR=~/it's $$here", status=1 if MAKE_ANSWERS_QUIETLY else 2)
        self.assertIn("$here/a.sh:1:", found.stdout)
        self.assertEqual("***" not in found.stderr, MAKE_ANSWERS_QUIETLY, found.stderr)
        self.assertIn("No such file", self.make(clone, "scan", "DIR=missing", status=2).stderr)
        self.make(clone, "install", f"PREFIX={self.home}/.local")
        self.assertEqual(self.git("status", "--porcelain", cwd=clone), "")
        shutil.rmtree(origin)
        shutil.rmtree(clone)
        self.assert_works(self.home / ".local")


class MissingLibraries(Journey):
    """On a PATH of stand-ins: a pkg-config that lacks libgit2 until a package manager has been asked for it."""

    def machine_with(self, manager):
        tools = self.home / manager
        scripts = {
            "pkg-config": f'case "$*" in *libgit2*) grep -q install {tools}/asked ;; esac',
            manager: f'echo "$*" >>{tools}/asked',
            "sudo": 'exec "$@"',
            "cc": "",
        }
        self.write({name: f"#!/bin/sh\n{text}\n" for name, text in scripts.items()}, tools)
        for name in scripts:
            (tools / name).chmod(0o755)
        for name in "sh make cat tr id env grep find uname getconf mkdir cmp".split():
            (tools / name).symlink_to(shutil.which(name))
        return tools

    def test_plain_make_says_what_is_missing_and_installs_nothing(self):
        tools = self.machine_with("dnf")
        done = self.run_program(tools / "make", f"BUILD={self.home}/build", cwd=ROOT, env={"PATH": str(tools)})
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("missing: libgit2\n", done.stderr)
        self.assertIn("dnf install -y libgit2-devel", done.stderr)
        self.assertFalse((tools / "asked").exists())

    def test_each_package_manager_is_asked_for_only_what_is_missing(self):
        for manager, package in {"apt-get": "libgit2-dev", "dnf": "libgit2-devel", "brew": "libgit2"}.items():
            with self.subTest(manager):
                tools = self.machine_with(manager)
                done = self.run_program(ROOT / ".ci/needs", "install", "build", env={"PATH": str(tools)})
                self.assertEqual(done.returncode, 0, done.stderr)
                request = (tools / "asked").read_text().splitlines()[-1]
                self.assertEqual([word for word in request.split() if word[0] != "-"], ["install", package])
                self.assertRegex(done.stderr, f"Running: .*{manager} {request}")
