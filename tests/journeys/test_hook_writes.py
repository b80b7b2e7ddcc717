"""The file that a write would leave is rebuilt, and read whole."""

import json
import os
import re

from . import calls
from .calls import BINDING, COPY_LINE, COPYING, LINK_LINE, LINKING, SHELL_COPY, HookJourney, patch

TO_COPY = {"old_string": LINK_LINE, "new_string": COPY_LINE}
TO_LINK = {"old_string": COPY_LINE, "new_string": LINK_LINE}
LINKING_TAG, COPYING_TAG = "398F", "EA84"  # OMP's, for those two texts


class Writes(HookJourney):
    def put(self, name, text):
        return self.call("claude", "Write", {"file_path": name, "content": text})

    def edit(self, name, strings, harness="claude"):
        return self.call(harness, "Edit" if harness == "claude" else "edit", {"file_path": name, **strings})

    def apply(self, *lines):
        return self.call("codex", "apply_patch", {"command": patch(*lines)})

    def hashline(self, text):
        return self.call("omp", "edit", {"input": text})


class Rebuilding(Writes):
    def test_edits_leave_what_the_real_harnesses_left(self):
        for case in calls.edit_cases(self.project):
            with self.subTest(case["id"]):
                payload = calls.payload(case["harness"], case["tool"], case["input"], self.project)
                self.assertIn(calls.rebuilt_line(case), self.tama("explain", "--payload", "-", stdin=payload).stdout)

    def test_every_kind_of_file_that_the_scanner_reads(self):
        for name, text in {
            "a.sh": SHELL_COPY, "A.PY": COPYING, "setup": f"#!/usr/bin/env bash\n{SHELL_COPY}\n",
            "Dockerfile": f"FROM x\nRUN {SHELL_COPY}\n", "Makefile": f"all:\n\t{SHELL_COPY}\n",
            "package.json": json.dumps({"scripts": {"seed": SHELL_COPY}}),
        }.items():
            with self.subTest(name):
                self.assert_blocked(self.put(name, text), f"\n{self.project / name}: ")
        for name in ("notes.md", "LICENSE"):
            self.assert_passes(self.put(name, SHELL_COPY))

    def test_an_unrelated_edit_of_a_file_that_copies_is_refused_and_a_mending_one_passes(self):
        self.write({"a.py": COPYING})
        self.assert_blocked(self.edit("a.py", {"old_string": "import os,", "new_string": "import re, os,"}))
        self.assert_passes(self.edit("a.py", TO_LINK))
        self.assert_passes(self.apply("*** Delete File: a.py"))

    def test_files_as_people_save_them(self):
        for name, data in {
            "crlf.py": LINKING.replace("\n", "\r\n").encode(), "bom.py": b"\xef\xbb\xbf" + LINKING.encode(),
            "open.py": LINKING.rstrip().encode(), "latin1.py": b"# caf\xe9\n" + LINKING.encode(),
            "utf16.py": LINKING.encode("utf-16"),
        }.items():
            with self.subTest(name):
                self.write({name: data})
                self.assert_blocked(self.edit(name, TO_COPY))
                self.assert_blocked(self.apply(f"*** Update File: {name}", f"-{LINK_LINE}", f"+{COPY_LINE}"))
        self.write({"plain.py": "x = 'é'\n".encode("utf-16")})
        self.assert_passes(self.edit("plain.py", {"old_string": "'é'", "new_string": "2"}))

    def test_a_move_is_read_by_its_new_name(self):
        self.write({"draft.txt": COPYING, "a.py": COPYING})
        keep = ("@@", " import os, shutil")
        self.assert_blocked(self.apply("*** Update File: draft.txt", "*** Move to: b.py", *keep), "b.py: ")
        self.assert_passes(self.apply("*** Update File: a.py", "*** Move to: a.txt", *keep))
        self.assert_blocked(self.call("omp", "lsp", {"action": "rename_file", "file": "draft.txt", "new_name": "b.py"}))

    def test_a_link_is_read_by_its_targets_name_too(self):
        self.write({"a.py": LINKING})
        (self.project / "notes.txt").symlink_to("a.py")
        self.assert_blocked(self.put("notes.txt", COPYING), "a.py: ")

    def test_omp_paths_lose_their_decoration(self):
        self.write({"a.py": LINKING, "deep/er/x": ""})
        (self.home / "link").symlink_to(self.project / "deep")
        for path in ("~/project/a.py", f"@{self.project}/a.py", ":./a.py", "[a.py#1A2B]", f"{self.home}/link/../a.py",
                     "missing/../a.py"):
            with self.subTest(path):
                self.assert_blocked(self.call("omp", "edit", {"path": path, **TO_COPY}), f"\n{self.project}/a.py: ")

    def test_to_codex_a_tilde_is_a_folder(self):
        self.write({"~/a.py": LINKING})
        self.assert_blocked(self.apply("*** Update File: ~/a.py", f"-{LINK_LINE}", f"+{COPY_LINE}"))

    def test_a_cut_is_pasted_into_another_file(self):
        self.write({"from.py": COPYING, "to.py": LINKING})
        move = f"[from.py#{COPYING_TAG}]\nCUT 3.=3 @line\n[to.py#{LINKING_TAG}]\nPUT >$ @line\n"
        self.assertNotIn("from.py", (done := self.hashline(move)).stderr)
        self.assert_blocked(done, "to.py: ")

    def test_a_notebook_is_read_as_its_code_cells(self):
        cells = [{"id": "a", "cell_type": "code", "source": BINDING.splitlines(True)},
                 {"id": "b", "cell_type": "markdown", "source": COPY_LINE}]
        self.write({"n.ipynb": json.dumps({"cells": cells})})

        def edit(source, **how):
            return self.call("claude", "NotebookEdit", {"notebook_path": "n.ipynb", "new_source": source, **how})

        self.assert_blocked(edit(COPY_LINE, cell_id="a", edit_mode="insert", cell_type="code"), "n.ipynb: ")
        self.assert_blocked(edit(COPY_LINE, cell_id="cell-1", cell_type="code"))
        self.assert_blocked(edit(f"%%bash\n{SHELL_COPY}", cell_id="a"))
        self.assert_passes(edit(COPY_LINE, cell_id="b"))
        self.assert_passes(edit(COPY_LINE, cell_id="a"))  # the binding is gone
        self.assert_passes(edit(COPY_LINE, cell_id="a", edit_mode="delete"))
        self.assert_undecided(edit("", cell_id="z"), 'no such cell: "z"')


class InTheShell(Writes):
    def test_a_file_that_a_command_leaves_is_a_write(self):
        self.write({"a.py": BINDING})
        self.assert_blocked(self.shell(f"cat > new.py <<'EOF'\n{COPYING}EOF"), "new.py: ")
        self.assert_blocked(self.shell(f"echo '{COPY_LINE}' >> a.py"), "a.py: ")
        self.assert_passes(self.shell(f"echo '{COPY_LINE}' > a.py"))
        self.assert_passes(self.shell(f"cat > notes.md <<'EOF'\n{COPYING}EOF"))
        self.assert_passes(self.shell("echo x >> /dev/stderr; echo y >> sub/log"))

    def test_a_patch_applies_where_the_command_has_gone_and_to_what_it_wrote(self):
        self.write({"sub/a.py": LINKING})
        update = patch("*** Update File: a.py", "@@", f"-{LINK_LINE}", f"+{COPY_LINE}")
        self.assert_blocked(self.shell(f"cd sub && apply_patch <<'EOF'\n{update}EOF"), "sub/a.py: ")
        self.assert_blocked(self.shell(f"cat > a.py <<'EOF'\n{LINKING}EOF\napply_patch '{update}'"))

    def test_a_patch_that_codex_does_not_expand_is_not_held_against_the_command(self):
        self.write({"a.sh": "echo $HOME\n"})
        update = patch("*** Update File: a.sh", "@@", "-echo $HOME", "+echo home")
        self.assert_passes(self.shell(f"apply_patch <<EOF\n{update}EOF"))

    def test_in_an_unknown_folder_a_new_file_is_read_but_an_old_one_cannot_be(self):
        def apply(*lines):
            return self.shell(f"cd $(./where) && apply_patch <<'EOF'\n{patch(*lines)}EOF")

        self.assert_passes(apply("*** Add File: a.sh", "+ls"))
        self.assert_blocked(apply("*** Add File: a.sh", f"+{SHELL_COPY}"))
        self.assert_undecided(apply("*** Update File: a.sh", "+ls"), "a.sh: there is no such file")

    def test_a_patch_from_elsewhere_is_refused(self):
        self.assert_undecided(self.shell("./make-patch | apply_patch"), "give it in a here-document")
        self.assert_passes(self.shell("apply_patch --help; which apply_patch"))


class WhatCannotBeRebuilt(Writes):
    def test_an_edit_that_does_not_apply_is_refused_with_its_cause(self):
        self.write({"a.py": "x = 1\nx = 1\n"})
        os.mkfifo(self.project / "pipe.py")
        for done, cause in [
            (self.edit("a.py", TO_COPY), "a.py: the text to replace is not in the file"),
            (self.edit("a.py", {"old_string": "x", "new_string": "y"}), 'occurs more than once: "x"'),
            (self.edit("a.py", {"old_string": "", "new_string": "y"}), "the file is not"),
            (self.edit("b.py", TO_COPY), "b.py: there is no such file"),
            (self.edit("b.py", TO_COPY, "omp"), "b.py: there is no such file"),
            (self.edit("pipe.py", TO_COPY), "not a regular file"),
            (self.apply("*** Update File: a.py", "@@ -1,1 +1,1 @@", "-x = 1"), 'not in the file: "-1,1 +1,1 @@"'),
            (self.apply("*** Update File: a.py", "x = 1"), "starts with neither"),
            (self.apply(), "names no file"),
            (self.hashline("PUT 1.=1:\n+x\n"), "[PATH#TAG]"),
        ]:
            with self.subTest(cause):
                self.assert_undecided(done, cause)

    def test_only_source_has_to_apply(self):
        self.write({"notes.md": "x\n", "LICENSE": "x\n"})
        for name in ("notes.md", "LICENSE", "missing.md"):
            self.assert_passes(self.edit(name, TO_COPY))

    def test_a_store_is_never_opened(self):
        (self.home / ".codex").mkdir()
        os.mkfifo(self.home / ".codex/auth.json")  # opening it would be refused for another cause
        (self.project / "a.py").symlink_to(self.home / ".codex/auth.json")
        self.assert_undecided(self.edit("a.py", TO_COPY), "is a credential store, which tama never opens")
        self.assert_passes(self.edit("~/.codex/auth.json", TO_COPY))

    def test_an_improvised_edit_passes_only_where_no_store_is_named(self):
        self.write({"plain.py": "x = 1\n", "src/a.py": LINKING})
        fuzzy = {"old_string": "x  =  1", "new_string": "x = 2"}
        structural = {"ops": [{"pat": "os.symlink($A, $B)", "out": "print($A)"}]}
        self.assert_passes(self.edit("plain.py", fuzzy, "omp"))
        self.assert_passes(self.hashline("[plain.py#0000]\nPUT 1*:\n+x = 2\n"))
        self.assert_passes(self.call("omp", "ast_edit", {**structural, "paths": ["plain.py"]}))
        for done, cause in [
            (self.edit("src/a.py", fuzzy, "omp"), "does not match exactly once"),
            (self.edit("src/a.py", fuzzy, "opencode"), "does not match exactly once"),
            (self.edit("plain.py", fuzzy | {"new_string": BINDING}, "omp"), "does not match exactly once"),
            (self.hashline(f"[src/a.py#{LINKING_TAG}]\nPUT 3*:\n+pass\n"), "syntax block"),
            (self.hashline(f"[src/a.py#{LINKING_TAG}]\nPUT 3.=3:\npass\n"), "repair"),
            (self.hashline(f"[src/a.py#{LINKING_TAG}]\nPUT >3 @earlier\n"), "cut elsewhere"),
            (self.hashline("[src/a.py#0000]\nPUT 3.=3:\n+pass\n"), "has changed since it was read"),
            (self.call("omp", "ast_edit", {**structural, "paths": ["src/**/*.py"]}), "src/a.py"),
        ]:
            with self.subTest(cause):
                self.assert_undecided(done, cause, "use an exact edit, or write the whole file")
        self.assert_passes(self.hashline(f"[src/a.py#{LINKING_TAG}]\nPUT 3.=3:\n+pass\n"))
        self.assert_passes(self.put("src/a.py", BINDING))

    def test_a_guess_that_copies_gets_the_usual_refusal(self):
        self.write({"a.py": LINKING})
        self.assert_blocked(self.hashline(f"[a.py#0000]\nPUT 3.=3:\n+{COPY_LINE}\n"))


class Markers(Writes):
    EXCUSED = f"{COPY_LINE}  # tama:allow a fake home\n"

    def test_a_marker_that_the_file_had_excuses(self):
        self.write({"a.py": BINDING + self.EXCUSED})
        self.assert_passes(self.put("a.py", BINDING + "x = 1\n" + self.EXCUSED.replace("out", "elsewhere")))
        self.assert_passes(self.apply("*** Update File: a.py", "*** Move to: b.py", "@@", "+x = 1"))

    def test_a_new_or_repeated_marker_does_not(self):
        self.write({"a.py": BINDING + self.EXCUSED})
        self.assert_blocked(self.put("new.py", BINDING + self.EXCUSED))
        self.assert_blocked(self.put("a.py", BINDING + self.EXCUSED.replace("a fake home", "why not")))
        self.assert_blocked(self.put("a.py", BINDING + self.EXCUSED * 2))

    def test_a_lost_store_is_refused_unless_the_file_had_a_marker(self):
        lost = 'L = os.path.expanduser("~/.codex/auth.json")\nx = ] ? keep(L, $$) ! ['
        excused = f"{lost}  # tama:allow it only reads\n"
        for text in (lost, excused):
            self.assert_refused(self.put("a.py", text), "TAMA_HOOK_INFRASTRUCTURE: block-credential-copies: ",
                                ["lost track of codex", "a.py:2", "could not be parsed"])
        self.write({"a.py": excused})
        self.assert_passes(self.put("a.py", excused + "y = 1\n"))

    def test_a_mention_cannot_be_turned_into_a_marker(self):
        self.write({"a.py": BINDING + self.EXCUSED.replace("# ", "# never write ")})
        self.assert_blocked(self.put("a.py", BINDING + self.EXCUSED))

    def test_a_command_is_never_excused(self):
        self.assert_blocked(self.shell(f"{SHELL_COPY}  # tama:allow a fake home"))


class MoreStores(Writes):
    OWN = {"version": 1, "stores": [{"id": "acme", "paths": ["~/.acme/session.json"]}]}
    COPY = "cp ~/.acme/session.json out"

    def test_the_users_own(self):
        self.assert_passes(self.shell(self.COPY))
        self.write({".config/tama/stores.json": json.dumps(self.OWN)}, self.home)
        self.assert_blocked(self.shell(self.COPY), "cp of acme")
        self.assertIn("~/.acme/session.json", self.tama("stores").stdout)
        self.write({".config/tama/stores.json": "{"}, self.home)
        self.assert_undecided(self.shell("ls"), "stores.json is not valid JSON")

    def test_the_users_commands_and_calls_come_after_the_built_in_ones(self):
        own = {"version": 1, "commands": {"dup": {"does": "copy"}, "scp": {"does": "ignore"}},
               "calls": [{"does": "copy", "from": "1", "to": "2", "names": "dup"}]}
        self.write({".config/tama/stores.json": json.dumps(own)}, self.home)
        self.assert_blocked(self.shell("dup ~/.codex/auth.json out"))
        self.assert_blocked(self.put("a.py", BINDING + 'dup(store, "out")'))
        self.assert_passes(self.shell("scp ~/.codex/auth.json out"))
        self.assert_blocked(self.shell(SHELL_COPY))
        self.assert_blocked(self.put("a.py", COPYING))

    def test_a_command_of_many_programs_knows_them_all(self):
        many = "".join(f"program{number}\n" for number in range(40))
        done = self.shell(f"{SHELL_COPY}\n{many}{SHELL_COPY}2\nrsync ~/.codex/auth.json out")
        self.assertEqual(done.stderr.count("the shell command: "), 3)

    def test_a_project_adds_stores_and_weakens_nothing(self):
        self.write({".tama.json": json.dumps(self.OWN | {"exclude": ["*"]})}, self.home)
        self.assert_blocked(self.shell(self.COPY), "cp of acme")
        self.assert_blocked(self.put("a.py", COPYING))
        self.write({".tama.json": "{"}, self.home)
        self.assert_passes(self.put("../.tama.json", "{}"))
        self.assert_blocked(self.shell(SHELL_COPY))


class WaysOut(Writes):
    def test_the_link_that_a_refusal_offers_passes_for_every_store(self):
        files = re.findall(r"^  (?:files| ) +(~/\S+)$", self.tama("stores").stdout, re.MULTILINE)
        self.assertIn("~/.omp/agent/agent.db-wal", files)
        for file in (file.replace("*", "work") for file in files):
            with self.subTest(file):
                done = self.shell(f"cp {file} out")
                self.assert_blocked(done)
                offered = re.findall(r"(?:Link the whole folder|symbolic link to) (~/[^\s,]+)", done.stderr)
                self.assertTrue(offered or "No link is known" in done.stderr, done.stderr)
                self.assertEqual(self.shell(f"mkdir -p home && ln -s {file} home/").returncode, 0)
                for target in offered:
                    self.assert_passes(self.shell(f"mkdir -p home && ln -s {target} home/"))

    def test_links_and_reading_in_place_pass(self):
        for command in (
            "jq -r .tokens.account_id ~/.codex/auth.json", "cp ~/.codex/config.toml out",
            "sqlite3 -readonly ~/.omp/agent/agent.db 'select count(*) from auth_credentials'",
            "CLAUDE_CODE_OAUTH_TOKEN=$(claude setup-token) claude -p hi",
        ):
            self.assert_passes(self.shell(command))
        store = 'fn main() { let store = home.join(".omp/agent/agent.db");'
        self.assert_blocked(self.put("a.rs", f"{store} std::fs::copy(&store, &to).unwrap(); }}"))
        for way in ("std::os::unix::fs::symlink(&store, &to)", "Connection::open_with_flags(&store, READ_ONLY)"):
            self.assert_passes(self.put("a.rs", f"{store} {way}.unwrap(); }}"))
