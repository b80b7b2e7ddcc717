"""Each limit in scanner/base/limits.h, met under a cap on memory and on processor time."""

import gzip
import io
import json
import re
import resource
import subprocess
import sys
import tarfile

from journeys.support import ROOT, SANITIZED, TAMA, Journey

MIB = 1 << 20
GATE = "block-credential-copies"
COPY = "cp ~/.codex/auth.json out\n"


def limit(name):
    """The first number in its definition."""
    header = (ROOT / "scanner/base/limits.h").read_text()
    return int(re.search(rf"#define LIMIT_{name}\b\D*?(?:uint64_t\))?(\d+)", header)[1])


def cap(megabytes):
    """A sanitizer reserves terabytes of addresses and is several times slower; macOS has no cap on addresses."""
    def apply():
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30) if SANITIZED else (3, 3))
        if not SANITIZED and sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes * MIB, megabytes * MIB))

    return apply


def tar_of(name, content):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        entry = tarfile.TarInfo(name)
        entry.size = len(content)
        archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


class Limits(Journey):
    def assert_hook_refuses(self, command, cause, megabytes=256):
        done = self.hook("Bash", {"command": command}, GATE, preexec_fn=cap(megabytes))
        self.assertEqual(done.returncode, 2)
        self.assertIn(cause, done.stderr)

    def assert_scan_refuses(self, cause, *args):
        done = self.tama("scan", "--jobs", "1", *args, preexec_fn=cap(256))
        self.assertEqual(done.returncode, 2, done.stdout)
        self.assertIn(cause, done.stderr)

    def scan(self, name, text):
        self.write({name: text})
        done = self.tama("scan", "--jobs", "1", "--format", "json", name, preexec_fn=cap(256))
        self.assertEqual(done.returncode, 1, done.stderr)
        return json.loads(done.stdout)

    def test_payload(self):
        self.assert_hook_refuses("a" * limit("PAYLOAD") * MIB, f"{limit('PAYLOAD')} MiB", megabytes=384)

    def test_command(self):
        self.assert_hook_refuses("ls\n" * (limit("COMMAND") * MIB // 3 + 1), f"{limit('COMMAND')} MiB")

    def test_file(self):
        self.write({"a.sh": COPY + "ls\n" * (limit("FILE") * MIB // 3)})
        self.assert_scan_refuses(f"{limit('FILE')} MiB", "a.sh")

    def test_settings(self):
        self.write({"huge.json": " " * limit("SETTINGS") * MIB + '{"version": 1}'})
        for option in ("--stores", "--baseline"):
            with self.subTest(option):
                self.assert_scan_refuses(f"{limit('SETTINGS')} MiB", option, "huge.json", ".")

    def test_nesting(self):
        deep, named = 100_000, "\n# ~/.codex/auth.json\n"
        files = {
            "substitutions.sh": "$(" * deep + ")" * deep,
            "blocks.sh": "if a; then\n" * deep + "fi\n" * deep,
            "brackets.py": "a = " + "[" * deep + "]" * deep,
            "blocks.js": "{" * deep + "}" * deep,
            "strings.rb": 'a = ' + '"#{' * deep + '}"' * deep,
            "sequences.yml": "a: " + "[" * deep + "]" * deep,
            "references.mk": "A := " + "$(" * 1000 + ")" * 1000,
        }
        for name, text in files.items():
            with self.subTest(name):
                self.write({name: text + named})
                self.assert_scan_refuses("nesting limit", name)
        self.assert_hook_refuses(files["substitutions.sh"], "nesting limit")

    def test_texts_run_by_texts(self):
        self.assert_hook_refuses("eval " * (limit("RUN_DEPTH") + 1) + "ls", "texts run by texts")

    def test_archive_depth(self):
        name, content = "a.sh", COPY.encode()
        for _ in range(limit("ARCHIVE_DEPTH") + 1):
            name, content = "a.tar", tar_of(name, content)
        self.write({name: content})
        self.assert_scan_refuses(f"limit of {limit('ARCHIVE_DEPTH')}", name)

    def test_archive_bytes(self):
        entry = tarfile.TarInfo("zeros")
        entry.size = (limit("ARCHIVE_BYTES") + 1) << 30
        zeros = gzip.compress(bytes(16 * MIB)) * (entry.size // (16 * MIB) + 1)
        self.write({"a.tar.gz": gzip.compress(entry.tobuf()) + zeros})
        self.assert_scan_refuses(f"{limit('ARCHIVE_BYTES')} GiB", "a.tar.gz")

    def test_hook_seconds(self):
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen([TAMA, "hook", GATE], env=self.env, text=True, **pipes) as never_fed:
            self.assertEqual(never_fed.wait(timeout=3 * limit("HOOK_SECONDS")), 2)
            self.assertIn(f"deadline of {limit('HOOK_SECONDS')} s", never_fed.stderr.read())

    def test_steps(self):
        calls = "".join(f"f{level}() {{ {f'f{level + 1} $1; ' * 10}}}\n" for level in range(10))
        endless = calls + 'f10() { ls "$1"; }\nf0 ~/.codex\n'
        self.assert_hook_refuses(endless, "evaluation steps")
        report = self.scan("a.sh", endless + COPY)
        self.assertEqual([finding["line"] for finding in report["findings"]], [13])
        table = "T = [" + "".join(f'"codex-{n}", ' for n in range(4000)) + "]\n" + "show(T)\n" * 4000
        report = self.scan("a.py", table + 'shutil.copy(os.path.expanduser("~/.codex/auth.json"), "out")\n')
        self.assertEqual([finding["line"] for finding in report["findings"]], [4002])
        self.assertEqual([notice["file"] for notice in report["stats"]["fallbacks"]], ["a.py"])

    # The other limits bound what is worked out, and must not cost the finding.

    def test_memory_of_one_file(self):
        table = "T = {" + "".join(f'"k{n}": "codex", ' for n in range(3000)) + "}\n"
        copy = 'shutil.copy(os.path.expanduser("~/.codex/auth.json"), "out")\n'
        self.write({"a.py": table + "x = {**T}\n" * 30_000 + copy})
        report = json.loads(self.tama("scan", "--jobs", "1", "--format", "json", "a.py", preexec_fn=cap(320)).stdout)
        self.assertEqual((len(report["findings"]), len(report["stats"]["fallbacks"])), (1, 1))

    def test_call_depth(self):
        self.assertEqual(len(self.scan("a.sh", 'f() { f "$1/a"; }\nf ~/.codex\n' + COPY)["findings"]), 1)

    def test_what_branches_build_up_stays_within_the_budget(self):
        copy = 'shutil.copy(os.path.expanduser("~/.codex/auth.json"), "out")\n'
        options = "".join(f'if o{n}:\n    argv += ["--bind", "/{n}"]\n' for n in range(60))
        prose = "".join(f"{{name}} {'and so on ' * 40}" for _ in range(150))
        names = " or ".join(f'o{n} and "codex {n}"' for n in range(20))
        for text in (f'argv = ["bwrap", "~/.codex"]\n{options}', f'name = {names}\nprompt = f"{prose}"\n'):
            report = self.scan("a.py", text + copy)
            self.assertEqual((len(report["findings"]), report["stats"]["fallbacks"]), (1, []))

    def test_appending_takes_linear_memory(self):
        """The cap also counts stacks and blocks that are never touched. Copying each time would take 256 MiB."""
        copy = 'shutil.copy(os.path.expanduser("~/.codex/auth.json"), "out")\n'
        line = '"a line of the text, long enough to count"'
        for statement in (f"s += {line}", f"s = {line} + s", f"s += {line}; log(s)", f"items += [{line}]"):
            with self.subTest(statement):
                self.write({"a.py": 's = "codex"; items = []\n' + f"{statement}\n" * 5000 + copy})
                done = self.tama("scan", "--jobs", "1", "--format", "json", "a.py", preexec_fn=cap(96))
                report = json.loads(done.stdout)
                self.assertEqual((len(report["findings"]), report["stats"]["fallbacks"]), (1, []))

    def test_a_costly_script_is_read_in_a_hurry(self):
        helpers = "".join(f"f{n}() {{ echo codex; {f'f{n + 1}; ' * 6}}}\n" for n in range(9))
        optional = "".join(f'if o{n}; then words+=(-e "A={n}"); fi\n' for n in range(300))
        save = 'save() { cp "$1" out; }\nsave a\nfor f in a b ~/.codex/auth.json; do save "$f"; done\n'
        for start in (helpers + "f0\n", optional + '"${words[@]}" run\n'):
            report = self.scan("a.sh", start + save)
            self.assertEqual((len(report["findings"]), report["stats"]["fallbacks"], report["errors"]), (1, [], []))

    def test_alternatives(self):
        branches = "".join(f'if a; then v="$v/{number}"; fi\n' for number in range(200))
        text = f'v=~\n{branches}if b; then v=~/.codex/auth.json; fi\ncp "$v" out\n'
        self.assertEqual([finding["line"] for finding in self.scan("a.sh", text)["findings"]], [203])

    def test_built_text(self):
        self.assertEqual(len(self.scan("a.sh", "v=~/.codex\n" + "v=$v$v\n" * 100 + COPY)["findings"]), 1)

    def test_trace_steps(self):
        chain = "".join(f"v{number + 1}=$v{number}\n" for number in range(10_000))
        [finding] = self.scan("a.sh", f"v0=~/.codex/auth.json\n{chain}cp $v10000 out\n")["findings"]
        self.assertLessEqual(len(finding["trace"]), limit("TRACE_STEPS") + 1)
        self.assertEqual(finding["trace"][-1]["line"], 10_002)
