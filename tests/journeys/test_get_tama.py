"""How the pre-commit hook, the Action and the GitLab job come by a tama: from a cache, a release or a build."""

import os
import platform
import shutil
import tarfile
import unittest

from journeys.support import ROOT, TAMA, Journey

NAME = f"tama-9.9.9-{platform.system().lower()}-{platform.machine()}"

# Stands in for the real build, which test_release.py runs.
MAKEFILE = f"""VERSION = 9.9.9
install:
\techo >>builds
\tmkdir -p "$(DESTDIR)$(PREFIX)"
\tcp -R '{TAMA.parent}' '{TAMA.parent.parent}/libexec' "$(DESTDIR)$(PREFIX)"
"""


@unittest.skipUnless(shutil.which("curl", path=os.defpath) and shutil.which("sha256sum"), "needs curl and sha256sum")
class Getting(Journey):
    def setUp(self):
        super().setUp()
        self.source = self.home / "the source"
        for folder in ("hooks/git", ".ci"):
            shutil.copytree(ROOT / folder, self.source / folder)
        self.write({"Makefile": MAKEFILE, "stores.json": "{}", "scanner/a.c": "", "prompts/a.md": ""}, self.source)
        self.release = self.home / "releases/v9.9.9"
        self.env["TAMA_RELEASES"] = self.release.parent.as_uri()

    def publish(self):
        self.write({"tama-9.9.9.tar.gz": "sources"}, self.release)
        with tarfile.open(self.release / f"{NAME}.tar.gz", "w:gz", compresslevel=0) as archive:
            for folder in ("bin", "libexec"):
                archive.add(TAMA.parent.parent / folder, f"{NAME}/{folder}")
        done = self.run_program("sh", self.source / ".ci/package/finish.sh", self.release, "https://example.com/tama")
        self.assertEqual(done.returncode, 0, done.stderr)

    def get(self, builds):
        """What it said."""
        done = self.run_program("sh", self.source / "hooks/git/get-tama.sh", "a cache")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("No findings", self.run_program(done.stdout.strip(), "scan").stdout)
        log = self.source / "builds"
        self.assertEqual(len(log.read_text()) if log.exists() else 0, builds)
        self.assertEqual(list(self.project.glob("a cache/partial*")), [])
        return done.stderr

    def test_a_release_of_these_sources_is_used_and_kept(self):
        self.publish()
        self.assertIn(f"using the release {NAME}", self.get(builds=0))
        shutil.rmtree(self.release)
        self.assertEqual(self.get(builds=0), "")

    def test_with_no_release_it_builds_once_and_says_so(self):
        self.assertIn("built once", self.get(builds=1))
        self.assertEqual(self.get(builds=1), "")

    def test_changed_sources_take_neither_the_release_nor_the_cache(self):
        self.publish()
        self.get(builds=0)
        self.write({"scanner/a.c": "int newer;"}, self.source)
        self.assertIn("built once", self.get(builds=1))

    def test_a_damaged_release_is_not_used(self):
        self.publish()
        with (self.release / f"{NAME}.tar.gz").open("ab") as archive:
            archive.write(b"more")
        self.assertIn("does not match its checksum", self.get(builds=1))

    def test_the_pre_commit_hook_gets_one_if_none_is_on_the_path(self):
        self.publish()
        self.write({"a.sh": "cp ~/.codex/auth.json out\n"})
        done = self.run_program(self.source / "hooks/git/pre-commit.sh", "--", "a.sh", env={"PATH": os.defpath})
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("BLOCKED", done.stdout)

    def test_a_release_has_checksums_and_a_formula_for_its_source(self):
        self.publish()
        checked = self.run_program("sha256sum", "--check", "SHA256SUMS", cwd=self.release)
        self.assertEqual((checked.returncode, checked.stdout.count(": OK")), (0, 4))
        formula = (self.release / "tama.rb").read_text()
        checksum = self.run_program("sha256sum", self.release / "tama-9.9.9.tar.gz").stdout.split()[0]
        self.assertIn('url "https://example.com/tama/releases/download/v9.9.9/tama-9.9.9.tar.gz"\n', formula)
        self.assertIn(f'sha256 "{checksum}"\n', formula)
