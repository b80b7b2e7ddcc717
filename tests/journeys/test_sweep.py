"""tama sweep, and the scan of files that are themselves a store. Every token here is made from a hash."""

import base64
import gzip
import hashlib
import io
import json
import os
import random
import shutil
import sqlite3
import string
import tarfile
import time
import unittest
import zipfile

from .scanning import COPY, ScanJourney
from .support import SANITIZED, TAMA

TOKEN = base64.urlsafe_b64encode(hashlib.sha512(b"not a token").digest()).decode().rstrip("=")
CODEX = json.dumps({"tokens": {"id_token": "i", "refresh_token": TOKEN, "account_id": "a"}}, indent=2)
CLAUDE = json.dumps({"claudeAiOauth": {"accessToken": "a", "refreshToken": TOKEN}})
PROVIDERS = json.dumps({"anthropic": {"type": "oauth", "refresh": TOKEN, "access": "a"}})
GENERIC = json.dumps({"accessToken": "a", "refreshToken": TOKEN})
GOOGLE = "https://www.googleapis.com/auth/"


def google(*scopes):
    return json.dumps({"refresh_token": TOKEN, "expiry_date": 1, "scope": " ".join(GOOGLE + name for name in scopes)})


def tar(files, mode="w", date=0):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, data in files.items():
            data = data.encode() if isinstance(data, str) else data
            entry = tarfile.TarInfo(name)
            entry.size, entry.mtime = len(data), date
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def oci_image(*layers):
    blobs = {f"blobs/sha256/{hashlib.sha256(blob).hexdigest()}": blob for blob in (b'{"config": {}}', *layers)}
    return {"oci-layout": '{"imageLayoutVersion": "1.0.0"}', **blobs}


class Sweeping(ScanJourney):
    def sweep(self, *args, status=None, **how):
        done = self.tama("sweep", "--format", "json", *args, **how)
        report = json.loads(done.stdout)
        self.assertEqual(done.returncode, int(bool(report["copies"])) if status is None else status, done.stderr)
        self.assertNotIn(TOKEN[8:24], done.stdout + done.stderr)
        return report

    def stores(self, *args, **how):
        return {copy["file"]: copy["store"] for copy in self.sweep(*args or ["."], **how)["copies"]}

    def database(self, name, table, value, padding=0):
        (self.project / name).parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self.project / name)
        with database:
            database.execute(f"CREATE TABLE {table} (provider TEXT, data TEXT)")
            database.executemany(f"INSERT INTO {table} VALUES ('log', ?)", [("x" * 1000,)] * padding)
            database.execute(f"INSERT INTO {table} VALUES ('one', ?)", (value,))
        database.close()


class Recognising(Sweeping):
    def test_a_copy_is_known_by_what_it_holds(self):
        copies = {
            "notes.txt": (CODEX, "codex"),
            "backup": (CLAUDE, "claude"),
            "odd.py": (CODEX, "codex"),
            "saved-on-windows.json": ("\ufeff" + CODEX.replace("\n", "\r\n"), "codex"),
            "cut-short.json": (CLAUDE[:-2], "claude"),
            "profiles.json": (json.dumps([{"name": "work", "saved": CODEX}]), "codex"),
            "account-1.enc": (base64.encodebytes(CLAUDE.encode()), "claude"),
            ".env": (f"PORT=1\nCLAUDE_REFRESH_TOKEN=sk-ant-ort01-{TOKEN}\n", "claude"),
            "secret.yaml": (f"stringData:\n  auth: '{CLAUDE}'\n", "claude"),
            "a.json": (PROVIDERS, "opencode"),
            "c.json": (PROVIDERS.replace("anthropic", "openai-codex"), "pi"),
            "pi-old/a.json": (PROVIDERS, "pi"),
            "b.json": (google("cloud-platform", "userinfo.profile"), "gemini"),
        }
        self.write({name: text for name, (text, _) in copies.items()})
        self.assertEqual(self.stores(), {name: store for name, (_, store) in copies.items()})

    def test_a_common_format_or_an_encrypted_store_is_known_by_its_place(self):
        copies = {
            "old/.cursor/auth.json.bak": (GENERIC, "cursor"),
            "cursor-work/auth.json": (GENERIC, "cursor"),
            "old/.kimi/credentials/any.json": (json.dumps({"refresh_token": TOKEN}), "kimi"),
            "old/.factory/auth.v2.file": (f"{TOKEN}:{TOKEN}", "droid"),
            "old/.codex/secrets/codex_auth.age": (b"age-encryption.org" + random.Random(1).randbytes(999), "codex"),
        }
        self.write({name: text for name, (text, _) in copies.items()})
        self.assertEqual(self.stores(), {name: store for name, (_, store) in copies.items()})

    def test_databases(self):
        row = json.dumps({"refresh": TOKEN})
        self.database("renamed.sqlite", "auth_credentials", row, padding=3000)
        self.database("switcher.db", "accounts", CODEX)
        self.database("old/.omp/agent/agent.db", "auth_credentials", '{"key": "an API key"}')
        self.database("other.db", "sessions", row)
        self.assertEqual(self.stores(), {"renamed.sqlite": "omp", "switcher.db": "codex"})

    def test_look_alikes_pass(self):
        fixtures = ["fake-refresh", "rt_" + "a" * 60, "abc123def456ghi789jkl012mno345", "0123456789abcdef" * 4,
                    "a-refresh-token-that-is-long-enough-to-be-one", f"test-{TOKEN}", "${CODEX_REFRESH_TOKEN}", ""]
        self.write({f"{number}/.codex/auth.json": CODEX.replace(TOKEN, fake) for number, fake in enumerate(fixtures)})
        self.write({
            "app/session.json": GENERIC,
            "mail/token.json": google("gmail.readonly"),
            "key/.codex/auth.json": json.dumps({"OPENAI_API_KEY": TOKEN}),
            "mcp.json": json.dumps({"claudeAiOauth": {"accessToken": "a"}, "mcpOAuth": {"a": {"refreshToken": TOKEN}}}),
            "test_login.py": f"SIGN_IN = {CODEX}\n",
            "old/.factory/auth.v2.file": "This file stands in for the store in the tests, and holds nothing at all.",
        })
        self.assertEqual(self.stores(), {})

    def test_random_tokens_of_each_alphabet_count_as_issued(self):
        chance = random.Random(13)
        alphabets = [("0123456789abcdef", 64), (string.ascii_letters + string.digits + "-_", 40)]
        tokens = ["".join(chance.choices(alphabet, k=length)) for alphabet, length in alphabets for _ in range(200)]
        self.write({f"{number}.json": CODEX.replace(TOKEN, token) for number, token in enumerate(tokens)})
        self.assertEqual(len(self.stores()), len(tokens))

    def test_a_declared_store(self):
        store = {"id": "acme", "paths": ["~/.acme/session.json"], "marks": ["renewal acme_org"]}
        self.write({"../acme.json": json.dumps({"version": 1, "stores": [store]}),
                    "copy": json.dumps({"renewal": TOKEN, "acme_org": 1})})
        self.assertEqual(self.stores(".", "--stores", "../acme.json"), {"copy": "acme"})


class LiveStores(Sweeping):
    def setUp(self):
        super().setUp()
        self.write({".codex/auth.json": CODEX, "dotfiles/claude/.credentials.json": CLAUDE}, self.home)
        (self.home / ".claude").symlink_to("dotfiles/claude")

    def test_the_home_is_the_default_and_its_live_stores_are_no_copies(self):
        self.write({"second/auth.json": CODEX, "copy.json": CODEX})
        self.assertEqual(len(self.sweep()["copies"]), 2)
        report = self.sweep(env={"CODEX_HOME": str(self.project / "second")})
        self.assertEqual([copy["file"] for copy in report["copies"]], [str(self.project / "copy.json")])

    def test_links(self):
        (self.project / "safe-file").symlink_to(self.home / ".codex/auth.json")
        (self.project / "safe-folder").symlink_to(self.home / ".claude")
        (self.project / "dangling").symlink_to("nowhere")
        # tama:allow a link that the sweep must report
        (self.project / "breaks").symlink_to(self.home / ".claude/.credentials.json")
        os.link(self.home / ".codex/auth.json", self.project / "hard")  # tama:allow the same
        for args, cwd in ((["project"], self.home), (["project/breaks", "project/hard"], self.home)):
            found = {copy["file"]: copy["kind"] for copy in self.sweep(*args, cwd=cwd)["copies"]}
            self.assertEqual(found, {"project/breaks": "unsafe-link", "project/hard": "unsafe-link"})
        self.assertEqual(len(self.sweep()["copies"]), 2)

    @unittest.skipIf(SANITIZED or not shutil.which("strace"), "needs strace, and no sanitizer")
    def test_no_live_store_is_opened(self):
        # tama:allow a second name that must not be opened either
        os.link(self.home / ".codex/auth.json", self.project / "hard.json")
        self.write({"copy.json": CODEX})
        for args in (["sweep"], ["sweep", "../.codex/auth.json"], ["scan", ".."], ["scan", "../.codex/auth.json"]):
            log = self.home.parent / f"{self.home.name}.log"
            done = self.run_program(shutil.which("strace"), "-f", "-e", "trace=open,openat", "-o", log, TAMA, *args)
            opened = log.read_text()
            log.unlink()
            if "PTRACE" in done.stderr:
                self.skipTest("tracing is not allowed here")
            self.assertNotRegex(opened, r'auth\.json"|\.credentials\.json"|hard\.json"')
            self.assertEqual("copy.json" in opened, not args[-1].endswith("auth.json"))


class Packed(Sweeping):
    def test_archives_are_opened_when_named_or_asked_for(self):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr("inner.tgz", tar({"a": CLAUDE}, "w:gz"))
        self.write({"old.zip": packed.getvalue(), "auth.json.gz": gzip.compress(CODEX.encode())})
        self.assertEqual(self.stores(), {})
        self.assertEqual(self.stores("old.zip"), {"old.zip!inner.tgz!a": "claude"})
        self.assertEqual(list(self.stores(".", "--archives")), ["auth.json.gz!auth.json", "old.zip!inner.tgz!a"])

    def test_images_in_both_layouts_packed_or_not(self):
        baked, removed = {"root/.codex/auth.json": CODEX}, {"root/.codex/.wh.auth.json": ""}
        layouts = {
            "oci": oci_image(tar(baked, "w:gz"), tar(removed), tar({})),
            "docker": {"repositories": "{}", "manifest.json": "[]", "1/layer.tar": tar(baked),
                       "2/layer.tar": tar(removed)},
        }
        for name, files in layouts.items():
            self.write(files, self.project / name)
            self.write({f"{name}.tar": tar(files)})
            for path in (name, f"{name}.tar"):
                with self.subTest(path):
                    self.assertEqual([file.split("!")[-1] for file in self.stores(path)], ["root/.codex/auth.json"])

    def test_a_damaged_layer_is_an_error(self):
        self.write({"image.tar": tar(oci_image(tar({"a": "text" * 999}, "w:gz")[:-30], b"no archive at all"))})
        self.assertEqual(len({error["file"] for error in self.sweep("image.tar", status=2)["errors"]}), 2)


class Reporting(Sweeping):
    def test_text_says_which_harness_how_old_and_what_to_do(self):
        self.write({"a\x1b.json": CLAUDE, "old.tar": tar({"b": CODEX}, date=int(time.time()) - 7300),
                    "undated.tar": tar({"c": CODEX})})
        os.utime(self.project / "a\x1b.json", (0, time.time() - 12.5 * 86400))
        done = self.tama("sweep", "--archives", ".")
        self.assertEqual(done.stdout.splitlines()[:3], [
            "a\\x1b.json: a copy of Claude Code's sign-in, 12 days old",
            "old.tar!b: a packed copy of Codex's sign-in, 2 hours old",
            "undated.tar!c: a packed copy of Codex's sign-in",
        ])
        self.assertIn("symbolic link to the folder ~/.claude.", done.stdout)
        self.assertTrue(done.stdout.endswith("\n3 copies in 3 files.\n"))
        self.assertEqual([copy.get("age_days") for copy in self.sweep("--archives", ".")["copies"]], [12, 0, None])

    def test_overlapping_paths_report_a_copy_once(self):
        self.write({"a/copy": CODEX})
        self.assertEqual(len(self.sweep(".", "a", "a/copy")["copies"]), 1)

    def test_what_cannot_be_read_is_named_and_the_rest_reported(self):
        os.mkfifo(self.project / "pipe")
        done = self.tama("sweep", "missing", "pipe", ".")
        self.assertEqual((done.returncode, done.stdout), (2, "0 copies in 0 files; 2 inputs could not be read.\n"))
        self.assertIn("missing: No such file", done.stderr)
        self.write({"copy": CODEX})
        self.assertEqual(self.stores("missing", ".", status=2), {"copy": "codex"})

    def test_bad_usage(self):
        self.assertIn("choose text or json", self.tama("sweep", "--format", "sarif").stderr)
        self.assertIn("HOME is not set", self.tama("sweep", env={"HOME": ""}).stderr)


class ScannedStores(Sweeping):
    def assert_found(self, files, *args):
        self.assertEqual(self.files(*args), files)
        for form in ("text", "json", "sarif", "github", "gitlab", "refusal"):
            done = self.tama("scan", "--format", form, *args)
            self.assertNotIn(TOKEN[8:24], done.stdout + done.stderr)

    def test_a_store_that_is_staged_committed_or_in_the_past(self):
        self.init()
        self.commit({"tests/.codex/auth.json": CODEX.replace(TOKEN, "fake")})
        self.write({"seed/work.json": CODEX})
        self.git("add", ".")
        self.assert_found(["seed/work.json"], "--staged")
        self.git("commit", "-qm", "Seed")
        for args in ((), ("seed/work.json",), ("--diff", "HEAD~..HEAD")):
            self.assert_found(["seed/work.json"], *args)
        self.git("rm", "-rq", "seed")
        self.git("commit", "-qm", "Unseed")
        self.assert_found([])
        self.assert_found(["seed/work.json"], "--history")

    def test_the_commit_hook_stops_a_store(self):
        self.init()
        self.tama("install", "git")
        self.write({".claude/.credentials.json": CLAUDE})
        self.git("add", ".")
        done = self.run_program("git", "commit", "-m", "Seed")
        self.assertIn(".claude/.credentials.json", done.stderr)
        self.assertNotEqual(done.returncode, 0)

    def test_a_release_archive_and_the_layers_of_an_image(self):
        self.write({"release.tgz": tar({"app/left-behind": CLAUDE}, "w:gz"),
                    "image.tar": tar(oci_image(tar({"entry.sh": COPY, "root/.codex/auth.json": CODEX}, "w:gz")))})
        self.assert_found(["release.tgz!app/left-behind"], "release.tgz")
        members = [file.split("!")[-1] for file in self.files("image.tar")]
        self.assertEqual(members, ["entry.sh", "root/.codex/auth.json"])
