"""The formats of tama scan, and where they are written."""

import json
import os
import pty
import subprocess
import unittest
from pathlib import Path

from .scanning import BLOCKED, COPY, OTHER_COPY, ScanJourney
from .support import TAMA

BOUND = 'from=~/.codex/auth.json\n  cp "$from" out/\n'
LABEL = "cp copies Codex's sign-in (~/.codex/auth.json) to another path"
ADVICE = (
    "Make a symbolic link to ~/.codex/auth.json, so that every process refreshes one store: "
    "ln -sf ~/.codex/auth.json TARGET."
)
FORMATS = ("text", "json", "sarif", "github", "gitlab", "refusal")


class Reports(ScanJourney):
    def output(self, name, *args, status=1, **how):
        done = self.tama("scan", "--format", name, *args, **how)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout

    def test_text_shows_the_trace_the_advice_and_a_count(self):
        self.write({"a.sh": BOUND, "b.sh": "cp ~/.claude/.credentials.json out/\n", "c.sh": "echo\n"})
        text = self.output("text")
        first = [f"a.sh:2:3: {LABEL}", "    1 | from=~/.codex/auth.json"]
        self.assertEqual(text.splitlines()[:4], [*first, '  > 2 | cp "$from" out/', f"  Fix: {ADVICE}"])
        self.assertIn("Fix: Link the whole folder ~/.claude,", text)
        self.assertRegex(text, r"\n2 findings in 3 files.*\.\n$")

    def terminal(self):
        ends = pty.openpty()
        for end in ends:
            self.addCleanup(os.close, end)
        return ends

    def on_a_terminal(self, **env):
        ours, theirs = self.terminal()
        subprocess.run([TAMA, "scan"], cwd=self.project, env=self.env | env, stdout=theirs, timeout=60)
        return os.read(ours, 4096)

    def test_colour_only_on_a_terminal_that_wants_it(self):
        self.write({"a.sh": COPY})
        self.assertIn(b"\x1b[31m", self.on_a_terminal())
        self.assertNotIn(b"\x1b", self.on_a_terminal(NO_COLOR="1") + self.on_a_terminal(TERM="dumb"))

    def test_a_slow_scan_shows_its_progress_and_wipes_it(self):
        self.write({f"{n}.sh": "echo\n" for n in range(70)})
        ours, theirs = self.terminal()
        slowly = '{ sleep 2; echo; } | tama scan --stdin-name late.sh . >/dev/null'
        subprocess.run(["sh", "-c", slowly], cwd=self.project, env=self.env, stderr=theirs, timeout=60)
        self.assertEqual(os.read(ours, 4096), b"\r\x1b[KScanning: 64 files\r\x1b[K")

    def test_json(self):
        self.write({"a.sh": BOUND})
        report = self.report(status=1)
        [finding] = report["findings"]
        self.assertRegex(finding.pop("fingerprint"), "^[0-9a-f]{32}$")
        trace = [{"file": "a.sh", "line": n + 1, "text": text.strip()} for n, text in enumerate(BOUND.splitlines())]
        place = {"file": "a.sh", "line": 2, "end_line": 2, "column": 3}
        copy = {"copy": "cp", "store": "codex", "statement": trace[1]["text"]}
        advice = {"message": LABEL, "destination": "local", "advice": ADVICE, "fixable": True}
        self.assertEqual(finding, place | copy | advice | {"trace": trace})
        self.assertEqual(list(report), ["version", "findings", "warnings", "errors", "stats"])
        self.assertEqual(report["stats"]["languages"], {"shell": {"statements": 2, "recovered": 0}})

    def test_the_refusal_is_the_gates_own(self):
        self.write({"a.sh": COPY})
        self.assertEqual(
            self.output("refusal").splitlines()[:3],
            [
                f"{BLOCKED}, whose OAuth refresh tokens a process using the copy spends, voiding the ones the "
                "original holds and signing its accounts out:",
                "a.sh: cp of codex (~/.codex/auth.json): cp ~/.codex/auth.json out/",
                "link the store (ln -s, std::os::unix::fs::symlink) so every process refreshes the one store under "
                "the harness's own refresh coordination, or read what is needed from it in place, read-only.",
            ],
        )

    def test_sarif_has_paths_from_the_top_and_the_trace_as_a_flow(self):
        self.init()
        self.write({"src/é #1.sh": BOUND.replace("out/", "'[é](x){0}'")})
        [run] = json.loads(self.output("sarif", self.project / "src"))["runs"]
        [result] = run["results"]
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], "src/%C3%A9%20%231.sh")
        self.assertEqual([place["region"][key] for key in ("startLine", "startColumn", "endColumn")], [2, 3, 25])
        steps = [step["location"] for step in result["codeFlows"][0]["threadFlows"][0]["locations"]]
        self.assertEqual([step["physicalLocation"]["region"]["startLine"] for step in steps], [1, 2])
        self.assertEqual(steps[1]["message"]["text"], "cp \"$from\" '\\[é\\](x){{0}}'")
        self.assertEqual(result["ruleId"], run["tool"]["driver"]["rules"][0]["id"])

    def test_a_report_sent_to_a_standard_stream_is_added_to_its_log(self):
        self.write({"log": "earlier\n"})
        self.run_program("sh", "-c", "tama scan --format gitlab --output /dev/stderr 2>>log")
        self.assertEqual((self.project / "log").read_text(), "earlier\n[]\nNo findings in 0 files.\n")

    def test_sarif_says_when_the_scan_was_incomplete(self):
        [invocation] = json.loads(self.output("sarif", "absent", status=2))["runs"][0]["invocations"]
        self.assertFalse(invocation["executionSuccessful"])
        self.assertIn("absent", invocation["toolExecutionNotifications"][0]["message"]["text"])

    @unittest.skipUnless("SARIF_SCHEMA" in os.environ, "set SARIF_SCHEMA to OASIS's sarif-schema-2.1.0.json")
    def test_sarif_follows_the_published_schema(self):
        from jsonschema import FormatChecker, validate

        schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text())
        self.init()
        for count, files in ((0, {"ok.sh": "echo\n"}), (1, {"a.sh": BOUND}), (3, {"é b.sh": COPY + OTHER_COPY})):
            self.commit(files)
            for args in ([], ["--history"], [".", "absent"]):
                log = json.loads(self.tama("scan", "--format", "sarif", *args).stdout)
                validate(log, schema, format_checker=FormatChecker())
                self.assertEqual(len(log["runs"][0]["results"]), count)

    def test_github(self):
        self.write({"a,b:%\n.sh": "cp ~/.codex/auth.json 100%\n"})
        [line] = self.output("github").splitlines()
        self.assertEqual(
            line,
            "::error file=a%2Cb%3A%25%0A.sh,line=1,endLine=1,col=1,endColumn=27,title=This copies a credential store"
            f"::a,b:%25\\n.sh:1: {LABEL}: cp ~/.codex/auth.json 100%25%0A{ADVICE}",
        )

    def test_gitlab(self):
        self.assertEqual(json.loads(self.output("gitlab", status=0)), [])
        self.write({"src/a.sh": COPY + COPY})
        one, two = json.loads(self.output("gitlab", self.project / "src"))
        self.assertEqual(two["location"], {"path": "src/a.sh", "lines": {"begin": 2, "end": 2}})
        self.assertEqual((one["check_name"], one["severity"]), ("block-credential-copies", "critical"))
        self.assertNotEqual(one["fingerprint"], two["fingerprint"])

    def test_scanned_text_stays_text(self):
        secret = "Zx81Qp0aaBBccDD22eeFF33gg"
        text = f"API_KEY={secret} cp ~/.codex/auth.json '\x1b[2J\u202e\n::notice::hi ##[warning]hi'\n"
        self.write({"::notice::name\n::notice::##[x].sh": text.encode() + b"cp ~/.codex/auth.json caf\xe9\n"})
        for name in FORMATS:
            with self.subTest(name):
                done = self.tama("scan", "--format", name, ".", "x\n::notice::absent")
                for forbidden in (secret, "\x1b", "\u202e", "##[", "\ufffd"):
                    self.assertNotIn(forbidden, done.stdout + done.stderr)
                self.assertNotRegex(done.stdout + done.stderr, r"(?m)^\s*::notice")
                self.assertIn("codex", done.stdout)

    def test_json_escapes_what_steers_a_terminal_in_a_name(self):
        name = "a\u009b\u202e\u200f\x7f.sh"
        self.write({name: COPY})
        for format_name in ("json", "gitlab", "sarif"):
            self.assertTrue(self.output(format_name).replace("\n", "").isprintable(), format_name)
        self.assertEqual(self.files(), [name])

    def test_several_repositories_stay_distinct(self):
        places = [self.project / "one", self.project / "two", self.home / "x/one"]
        for place in places:
            self.write({"a.sh": COPY}, place)
            self.git("init", "-q", cwd=place)
        results = json.loads(self.output("sarif", *places))["runs"][0]["results"]
        uris = [result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in results]
        self.assertEqual(uris, ["one-2/a.sh", "one/a.sh", "two/a.sh"])
        self.assertEqual(len({result["partialFingerprints"]["tama/v1"] for result in results}), 3)
        self.assertEqual(len({issue["fingerprint"] for issue in json.loads(self.output("gitlab", *places))}), 3)

    def test_a_long_statement_is_cut_between_characters(self):
        self.write({"a.sh": f"cp ~/.codex/auth.json {'é' * 500}\n"})
        self.assertEqual(self.findings()[0]["statement"], f"cp ~/.codex/auth.json {'é' * 218}...")

    def test_output_to_a_file(self):
        self.write({"a.sh": COPY})
        done = self.tama("scan", "--format", "json", "--output", "reports/r.json")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertEqual(done.stderr, "1 finding in 1 file; 1 fixable with --fix.\n")
        self.assertEqual((self.project / "reports/r.json").read_text(), self.output("json"))

    @unittest.skipUnless(os.path.exists("/dev/full"), "no /dev/full")
    def test_a_full_disk_is_an_error(self):
        self.assert_trouble("--output", "/dev/full", says="cannot write /dev/full: No space left")

    def test_a_closed_pipe_is_an_error(self):
        reader, writer = os.pipe()
        os.close(reader)
        done = subprocess.run([TAMA, "scan"], cwd=self.project, env=self.env, stdout=writer, stderr=subprocess.PIPE)
        os.close(writer)
        self.assertEqual((done.returncode, done.stderr), (2, b"tama scan: cannot write standard output: Broken pipe\n"))
