"""The packages, installed into clean roots. `make test-package` builds them and runs this, as root."""

import hashlib
import io
import json
import os
import shutil
import subprocess
import tarfile
import unittest
from pathlib import Path

from journeys.support import Journey

PACKAGES = Path(os.environ["PACKAGES"])
COPY = "cp ~/.codex/auth.json out\n"
SIGN_IN = json.dumps({"claudeAiOauth": {"refreshToken": hashlib.sha256(b"not a token").hexdigest()}})
CAN_ENTER = os.geteuid() == 0 and subprocess.run(["unshare", "-m", "true"]).returncode == 0


@unittest.skipUnless(CAN_ENTER, "entering a root takes root's rights")
class CleanRoot(Journey):
    def setUp(self):
        super().setUp()
        self.root = self.home / "root"
        self.version = self.tama("--version").stdout.split()[1]

    def inside(self, *argv, status=0, **how):
        enter = 'mkdir -p "$0/proc" && mount -t proc proc "$0/proc" && exec chroot "$0" "$@"'
        env = {"HOME": "/home/dev", "PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}
        done = self.run_program("unshare", "-m", "sh", "-c", enter, self.root, *argv, env=env, **how)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def assert_works(self, tama):
        self.write({"work/a.sh": COPY, "home/dev/old.json": SIGN_IN, "home/dev/.claude/settings.json": "{}"}, self.root)
        with tarfile.open(self.root / "work/release.tar.xz", "w:xz") as archive:
            entry = tarfile.TarInfo("caf\u00e9.sh")
            entry.size = len(COPY)
            archive.addfile(entry, io.BytesIO(COPY.encode()))
        self.git("init", "-q", cwd=self.root / "work")
        self.git("commit", "--allow-empty", "-qm", "Start", cwd=self.root / "work")
        self.git("add", "a.sh", cwd=self.root / "work")
        self.assertIn("a.sh:1:1:", self.inside(tama, "scan", "/work", "--staged", status=1))
        self.assertIn("!caf\u00e9.sh:1:1:", self.inside(tama, "scan", "/work/release.tar.xz", status=1))
        self.assertIn("old.json: a copy of Claude Code's", self.inside(tama, "sweep", status=1))

        self.inside(tama, "install", "claude")
        self.assertIn(f"{tama} hook", (self.root / "home/dev/.claude/settings.json").read_text())
        for command, status in (("ls", 0), (COPY, 2), ("security unlock-keychain", 2)):
            call = {"cwd": "/home/dev", "tool_name": "Bash", "tool_input": {"command": command}}
            said = self.inside(tama, "hook", stdin=json.dumps(call), status=status)
            self.assertEqual("BLOCKED" in said, bool(status), said)

    def test_the_archive_in_a_root_with_nothing_else(self):
        """With no C library, loader, locale or shell, this is barer than any distribution."""
        archive, = PACKAGES.glob(f"tama-{self.version}-linux-*.tar.gz")
        (self.root / "opt/moved").mkdir(parents=True)
        self.write({"dev/null": ""}, self.root)
        self.run_program("tar", "-xzf", archive, "--strip-components=1", "-C", self.root / "opt/moved")
        self.assert_works("/opt/moved/bin/tama")
        self.assertTrue((self.root / "opt/moved/share/doc/tama/licences/libgit2").is_file())

    def test_the_deb_in_a_minimal_debian(self):
        suite = next(line for line in Path("/etc/os-release").read_text().splitlines() if "VERSION_CODENAME" in line)
        bootstrap = ["unshare", "-m", "debootstrap", "--variant=minbase", suite.split("=")[1], self.root]
        done = subprocess.run(bootstrap, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout[-2000:] + done.stderr)
        package, = PACKAGES.glob(f"tama_{self.version}_*.deb")
        shutil.copy(package, self.root / "tama.deb")
        self.inside("dpkg", "--install", "/tama.deb")
        self.assert_works("/usr/bin/tama")
        self.assertIn("/usr/share/man/man1/tama.1.gz", self.inside("dpkg", "--listfiles", "tama"))
        self.inside("dpkg", "--remove", "tama")
        self.assertEqual(list(self.root.glob("usr/*/tama*")), [])
