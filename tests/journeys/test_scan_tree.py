"""tama scan on folders, files and standard input."""

import os
import random
import resource
import unittest

from .scanning import COPY, LINK, NAMES, USES_NAMES, ScanJourney

PIECE = 64 << 10
MIB = 1 << 20


class Walking(ScanJourney):
    def test_code_that_is_not_read_warns_and_is_not_counted(self):
        self.write({"wide.sh": COPY.encode("utf-16"), "seed.fish": COPY, "seed": "#!/usr/bin/perl\n" + COPY,
                    "Main.java": "class Main {}", "notes.txt": COPY})
        report = self.report(status=0)
        self.assertEqual([(warning["file"], warning["kind"]) for warning in report["warnings"]],
                         [("seed", "unread"), ("seed.fish", "unread"), ("wide.sh", "unread")])
        self.assertEqual(report["stats"]["files"], 0)

    def test_paths_are_spelled_as_they_were_typed(self):
        self.write({"src/deep/a.sh": COPY, "b.sh": LINK})
        self.assertEqual(self.files(), ["src/deep/a.sh"])
        self.assertEqual(self.files("./src/"), ["src/deep/a.sh"])
        self.assertEqual(self.files("../src", cwd=self.project / "src"), ["../src/deep/a.sh"])
        self.assertEqual(self.files(self.project), [f"{self.project}/src/deep/a.sh"])
        self.assertEqual(self.files("project/src/deep/a.sh", cwd=self.home), ["project/src/deep/a.sh"])

    def test_overlapping_paths_are_read_once(self):
        self.write({"src/a.sh": COPY, "b.sh": LINK})
        report = self.report(".", "src", "./src", status=1)
        self.assertEqual((len(report["findings"]), report["stats"]["files"]), (1, 2))

    def test_files_are_known_by_extension_or_shebang(self):
        self.write({"A.SH": COPY, "tool": "#!/usr/bin/env bash\n" + COPY, "notes": COPY, "notes.md": COPY})
        self.assertEqual(self.files(), ["A.SH", "tool"])

    def test_links_fifos_and_devices_are_left_alone(self):
        self.write({"a.sh": COPY})
        os.mkfifo(self.project / "pipe.sh")
        for name, target in {"loop": ".", "twin.sh": "a.sh", "zero.sh": "/dev/zero", "gone.sh": "absent"}.items():
            (self.project / name).symlink_to(target)
        self.assertEqual(self.files(), ["a.sh"])
        self.assertEqual(self.files("twin.sh", "loop"), ["loop/a.sh", "twin.sh"])
        self.assert_trouble("pipe.sh", says="pipe.sh: not a regular file")
        self.assert_trouble("zero.sh", says="zero.sh: not a regular file")

    def test_a_missing_path_is_named_and_the_rest_reported(self):
        self.write({"a.sh": COPY})
        report = self.report("absent", "a.sh", status=2)
        self.assertEqual(report["errors"], [{"file": "absent", "message": "No such file or directory"}])
        self.assertEqual(len(report["findings"]), 1)

    def test_a_working_folder_that_was_removed_is_an_error(self):
        done = self.run_program("sh", "-c", 'rmdir "$PWD" && exec tama scan "$HOME"')
        self.assertEqual(done.returncode, 2)
        self.assertIn("cannot find the working folder", done.stderr)

    @unittest.skipIf(os.geteuid() == 0, "root can read anything")
    def test_what_cannot_be_read_is_named(self):
        self.write({"closed.sh": LINK, "shut/a.sh": LINK, "open.sh": COPY})
        for name in ("closed.sh", "shut"):
            (self.project / name).chmod(0)
        report = self.report(status=2)
        self.assertEqual([error["file"] for error in report["errors"]], ["closed.sh", "shut"])
        self.assertEqual(len(report["findings"]), 1)

    def test_skipped_files_are_named_and_leave_the_status_alone(self):
        self.write({"wide.sh": COPY.encode("utf-16"), "Main.java": "class Main {}"})
        skipped = self.report(".", "Main.java", status=0)["stats"]["skipped"]
        self.assertEqual([notice["file"] for notice in skipped], ["Main.java", "wide.sh"])
        self.assertIn("UTF-16", skipped[1]["message"])

    def test_wide_and_deep_trees_need_few_descriptors(self):
        self.write({f"wide/{n}/a.sh": LINK for n in range(300)} | {"d/" * 300 + "a.sh": COPY})
        found = self.files("--jobs", "4", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)))
        self.assertEqual(found, ["d/" * 300 + "a.sh"])

    def test_names_resolve_across_files(self):
        self.write({"names.py": NAMES, "seed.py": USES_NAMES})
        for args in ([], ["seed.py"]):
            [finding] = self.findings(*args)
            self.assertEqual((finding["file"], finding["trace"][0]["file"]), ("seed.py", "names.py"))
        self.assertEqual(self.files("names.py"), [])

    def test_an_import_that_cannot_be_read_is_not_clean(self):
        self.write({"names.py": NAMES, "seed.py": USES_NAMES})
        os.truncate(self.project / "names.py", 33 * MIB)
        for args in ([], ["seed.py"]):
            self.assertEqual([error["file"] for error in self.report(*args, status=2)["errors"]], ["names.py"])

    def test_the_report_is_the_same_for_any_number_of_jobs(self):
        self.write({f"d{n % 7}/f{n}.sh": COPY if n % 5 == 0 else LINK for n in range(300)})
        reports = {self.tama("scan", "--format", "json", "--jobs", jobs).stdout for jobs in (1, 2, 9)}
        self.assertEqual(len(reports), 1)
        self.assertEqual(len(self.findings()), 60)

    def test_bad_usage(self):
        for args, says in {
            "--jobs 0": "--jobs needs a number",
            "--shard 0/2": "K from 1 to N",
            "--shard 3/2": "K from 1 to N",
            "--format xml": "unknown format 'xml'",
            "--staged --history": "choose one of",
            "--staged -": "standard input cannot",
            "--frobnicate": "unknown option --frobnicate",
        }.items():
            with self.subTest(args):
                self.assert_trouble(*args.split(), says=says)


class Sifting(ScanJourney):
    def test_a_name_is_judged_rightly_at_the_edge_of_a_piece(self):
        def padded(back, tail):
            return "#" + " " * (PIECE - back - 1) + tail + " " * 100

        for back in range(-2, 40):
            self.write({f"hit{back}.sh": padded(back, "auth.json"), f"longer{back}.sh": padded(back, "auth.jsonl")})
            self.write({f"prefixed{back}.sh": padded(back, "xauth.json")})
        self.assertEqual(self.report(status=0)["stats"]["parsed"], 42)

    def test_the_prefilter_loses_nothing(self):
        self.write({"a.sh": COPY, "b.sh": "echo hello\n", "names.py": NAMES, "seed.py": USES_NAMES})
        on, off, portable = (self.report(status=1, env={"TAMA_PREFILTER": how}) for how in ("on", "off", "portable"))
        self.assertEqual(on["findings"], off["findings"])
        self.assertEqual(on, portable)
        self.assertEqual(off["stats"]["parsed"], 4)
        self.assertLess(on["stats"]["parsed"], 4)

    def test_a_file_over_the_limit_is_an_error_only_if_it_names_a_store(self):
        self.init()
        with open(self.project / "big.js", "wb") as big:
            big.truncate(33 * MIB)
        for ending, status in (("", 0), (COPY, 2)):
            with open(self.project / "big.js", "a") as big:
                big.write(ending)
            self.git("-c", "core.compression=1", "add", "big.js")
            for args in ([], ["big.js"], ["--staged"], ["--stdin-name", "big.js"]):
                with self.subTest(status=status, args=args):
                    text = (self.project / "big.js").read_bytes() if len(args) == 2 else ""
                    errors = self.report(*args, status=status, stdin=text)["errors"]
                    self.assertEqual(["32 MiB" in error["message"] for error in errors], [True] * bool(status))


class StandardInput(ScanJourney):
    def test_is_known_by_its_name_or_its_shebang(self):
        self.assertEqual(self.files("--stdin-name", "bin/seed.sh", stdin=COPY), ["bin/seed.sh"])
        self.assertEqual(self.files("-", "--stdin-name", "seed.sh", stdin=LINK), [])
        self.assertEqual(self.files("-", stdin="#!/bin/sh\n" + COPY), ["(stdin)"])
        self.assert_trouble("-", stdin=COPY, says="--stdin-name")


class Ignoring(ScanJourney):
    def test_tracked_and_new_files_are_read_but_not_ignored_ones(self):
        self.init()
        self.write({".gitignore": "gen/\n*.local.sh\n", "gen/deep/tracked.sh": COPY, "kept.local.sh": COPY})
        self.git("add", "-f", ".")
        self.write({name: COPY for name in ("gen/new.sh", "gen/deep/new.sh", "my.local.sh", ".hidden/new.sh")})
        self.assertEqual(self.files(), [".hidden/new.sh", "gen/deep/tracked.sh", "kept.local.sh"])
        self.assertEqual(len(self.files("--no-ignore")), 6)

    def test_what_is_named_is_read_though_ignored(self):
        self.init()
        self.write({".gitignore": "*\n", "gen/a.sh": COPY})
        self.assertIn("--no-ignore", self.tama("scan").stdout)
        self.assertEqual(self.files("gen"), ["gen/a.sh"])
        self.assertEqual(self.files("gen/a.sh"), ["gen/a.sh"])

    def test_rules_from_above_and_from_the_user_apply(self):
        self.init()
        self.write({".gitignore": "/src/a.sh\n", ".git/info/exclude": "b.sh\n"})
        self.write({".config/git/ignore": "c.sh\n", "mine": "d.sh\n"}, self.home)
        self.write({f"src/{name}.sh": COPY for name in "abcd"})
        self.assertEqual(self.files("src"), ["src/d.sh"])
        self.git("config", "core.excludesFile", "~/mine")
        self.assertEqual(self.files("src"), ["src/c.sh"])

    def test_each_repository_has_its_own_rules_and_a_plain_folder_none(self):
        self.write({".gitignore": "a.sh\n", "a.sh": COPY, "one/a.sh": COPY, "one/b.sh": COPY})
        self.write({"one/.gitignore": "b.sh\n", "one/two/b.sh": COPY})
        self.git("init", "-q", "one")
        self.git("init", "-q", "one/two")
        self.assertEqual(self.files(), ["a.sh", "one/a.sh", "one/two/b.sh"])

    def test_agrees_with_git_on_generated_rules(self):
        self.init()
        folders = ["", "a/", "b/", "a/a/", "a/b/", "b/a b/", "a/b/a/"]
        self.write({f"{folder}{name}.sh": COPY for folder in folders for name in ("a", "ab", "#b", "!b")})
        parts = ["a", "b", "*", "**", "?", "a*", "*.sh", "a.sh", "[ab].sh", "[!a]*", "a b", "\\#b.sh", "\\!b.sh", "a**"]
        chance = random.Random(4)

        def rule():
            glob = "/".join(chance.choices(parts, k=chance.choice([1, 1, 2, 3])))
            return chance.choice(["", "", "/", "!", "!/", "#"]) + glob + chance.choice(["", "", "/", " ", "\r"])

        for _ in range(60):
            rules = {f"{folder}.gitignore": "\n".join(rule() for _ in range(3)) for folder in folders[:3]}
            self.write(rules)
            listed = self.git("ls-files", "-z", "--others", "--exclude-standard", "*.sh").split("\0")
            self.assertEqual(self.files(), sorted(filter(None, listed)), rules)
