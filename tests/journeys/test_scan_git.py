"""tama scan on the index, diffs and histories, in every shape of repository."""

import shutil

from .scanning import COPY, LINK, NAMES, OTHER_COPY, USES_NAMES, ScanJourney


class Reading:
    """Run once through libgit2 alone, and once on a repository that only git can read."""

    def test_the_first_commit_is_read_from_the_index(self):
        self.write({"żółć ok.sh": COPY, "later.sh": COPY, "unstaged.sh": COPY})
        self.git("add", "żółć ok.sh")
        self.git("add", "-N", "later.sh")
        self.write({"żółć ok.sh": LINK})
        self.assertEqual(self.files("--staged"), ["żółć ok.sh"])
        self.assertEqual(self.files("--history"), [])

    def test_only_staged_changes_are_read_and_each_whole(self):
        self.commit({"a/old.sh": COPY, "a.sh": COPY, "a-b/gone.sh": COPY, "a/moved.sh": OTHER_COPY, "z.sh": LINK})
        self.assertEqual(self.files("--staged"), [])
        self.write({"a.sh": COPY + "echo more\n", "zz/new.sh": COPY})
        self.git("rm", "-q", "a-b/gone.sh")
        self.git("mv", "a/moved.sh", "moved.sh")
        self.git("add", ".")
        self.write({"z.sh": COPY})
        changed = ["a.sh", "moved.sh", "zz/new.sh"]
        self.assertEqual(self.files("--staged"), changed)
        self.assertEqual(self.files("--staged", cwd=self.project / "a"), changed)
        self.assertEqual(self.files("--staged", "zz", "a-b/gone.sh"), ["zz/new.sh"])
        self.git("commit", "-qm", "More")
        self.assertEqual(self.files("--diff", "HEAD~..HEAD"), changed)
        self.assertEqual(self.files("--diff", "HEAD~", "project/zz", cwd=self.home), ["project/zz/new.sh"])

    def test_imports_resolve_in_the_same_snapshot(self):
        self.commit({"names.py": NAMES})
        self.write({"seed.py": USES_NAMES})
        self.git("add", "seed.py")
        self.write({"names.py": 'AUTH = "settings.json"\n'})
        self.assertEqual(self.files("--staged"), ["seed.py"])
        self.git("commit", "-qm", "Seed")
        self.commit({})
        self.assertEqual(self.files("--diff", "HEAD~2..HEAD~"), ["seed.py"])
        self.assertEqual(self.files("--diff", "HEAD~2..HEAD"), [])

    def test_a_name_is_found_among_many_unchanged_files(self):
        fillers = {f"m{n:03}.go": f"package app\nvar other{n} = {n}\n" for n in range(200)}
        self.commit(fillers | {"m150.go": 'package app\nvar authPath = os.Getenv("HOME") + "/.codex/auth.json"\n'})
        copy = 'data, _ := os.ReadFile(authPath)\nos.WriteFile("out", data, 0600)'
        self.commit({"seed.go": f"package app\nfunc seed() {{\n{copy}\n}}\n"})
        self.assertEqual(self.files("--diff", "HEAD~"), ["seed.go"])

    def test_three_dots_start_where_the_branches_parted(self):
        self.commit({"shared.sh": COPY})
        self.git("branch", "topic")
        self.commit({"shared.sh": LINK})
        self.git("switch", "-q", "topic")
        self.commit({"new.sh": OTHER_COPY})
        self.assertEqual(self.files("--diff", "main..topic"), ["new.sh", "shared.sh"])
        self.assertEqual(self.files("--diff", "main...topic"), ["new.sh"])
        self.assertEqual(self.files("--diff", "main..."), ["new.sh"])

    def test_a_diff_may_start_from_the_empty_tree_or_a_tag(self):
        self.commit({"a.sh": COPY})
        self.git("tag", "-am", "One", "v1")
        self.git("tag", "loose", "HEAD:a.sh")
        empty = self.git("hash-object", "-t", "tree", "--stdin")
        self.assertEqual(self.files("--diff", f"{empty}..v1"), ["a.sh"])
        self.assertEqual(self.files("--history"), ["a.sh"])

    def test_links_and_submodules_are_passed_over(self):
        head = self.commit({"was-a-file/a.sh": LINK})
        (self.project / "link.sh").symlink_to(COPY)
        self.git("add", "link.sh")
        self.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * len(head)},module.sh")
        self.assertEqual(self.report("--staged", status=0)["stats"]["files"], 0)
        self.git("commit", "-qm", "Add both")
        self.assertEqual(self.files("--diff", "HEAD~") + self.files("--history"), [])

    def test_a_file_and_a_folder_may_swap(self):
        self.commit({"tool/a.sh": LINK})
        self.git("rm", "-qr", "tool")
        self.commit({"tool": "#!/bin/sh\n" + COPY})
        self.assertEqual(self.files("--diff", "HEAD~"), ["tool"])

    def brought(self, *args, **how):
        return [(found["file"], found["commit"]) for found in self.findings("--history", *args, **how)]

    def test_a_history_gives_each_finding_once_with_its_commit(self):
        self.commit({"a.sh": LINK})
        first = self.commit({"a.sh": COPY})
        self.commit({"a.sh": "echo moved\n" + COPY})
        self.git("mv", "a.sh", "b.sh")
        self.commit({})
        second = self.commit({"b.sh": "echo moved again\n" + COPY + OTHER_COPY})
        self.commit({"b.sh": LINK})
        self.assertEqual(self.brought(), [("a.sh", first), ("b.sh", second)])
        self.assertEqual(self.report("--history", status=1)["stats"]["files"], 4)
        self.assertEqual(self.brought(first), [("a.sh", first)])
        self.assertEqual(self.brought(f"{second}.."), [])
        self.assertEqual(self.brought("--", "a.sh"), [("a.sh", first)])
        self.assertEqual(self.brought("."), self.brought())
        self.assertIn(f"in commit {first[:12]}", self.tama("scan", "--history").stdout)

    def test_a_history_reads_a_blob_again_under_a_name_that_makes_it_code(self):
        self.commit({"notes": COPY})
        self.git("mv", "notes", "notes.sh")
        renamed = self.commit({})
        self.assertEqual(self.brought(), [("notes.sh", renamed)])

    def test_a_history_covers_branches_and_what_a_merge_itself_adds(self):
        self.commit({"base.sh": LINK})
        self.git("branch", "topic")
        on_main = self.commit({"main.sh": COPY})
        self.git("switch", "-q", "topic")
        self.commit({"topic.sh": "echo\n"})
        self.assertEqual(self.brought(), [("main.sh", on_main)])
        self.git("merge", "-q", "--no-commit", "main")
        merge = self.commit({"merge.sh": OTHER_COPY})
        self.assertEqual(self.brought(), [("main.sh", on_main), ("merge.sh", merge)])
        self.assertEqual(self.brought("main..topic"), [("merge.sh", merge)])

    def test_a_long_history_is_read_in_order(self):
        script = ""
        for n in range(600):
            text = f"echo {n}\n" + (COPY if n >= 300 else "")
            script += f"commit refs/heads/main\ncommitter dev <dev@example.com> {n + 1} +0000\ndata 0\n"
            script += f"M 100644 inline a.sh\ndata {len(text)}\n{text}\n"
        self.git("fast-import", "--quiet", stdin=script)
        self.assertEqual(self.brought("--jobs", "3"), [("a.sh", self.git("rev-parse", "main~299"))])

    def test_bare_repositories_and_linked_worktrees(self):
        self.commit({"a.sh": LINK})
        head = self.commit({"a.sh": COPY})
        self.git("clone", "-q", "--bare", ".", "../bare.git")
        bare = self.home / "bare.git"
        self.assertEqual(self.brought(cwd=bare), [("a.sh", head)])
        self.assertEqual(self.brought("../bare.git"), [("../bare.git/a.sh", head)])
        self.assertEqual(self.files("--diff", "HEAD~..HEAD", cwd=self.home, env={"GIT_DIR": str(bare)}), ["a.sh"])
        self.assert_trouble(bare, says="use --history")
        self.assertIn("bare.git: skipped: a bare repository", self.tama("scan", self.home).stderr)

        self.git("worktree", "add", "-q", "../linked")
        self.write({"b.sh": COPY}, self.home / "linked")
        self.git("add", ".", cwd=self.home / "linked")
        self.assertEqual(self.files("--staged", cwd=self.home / "linked"), ["b.sh"])
        self.assertEqual(self.files("--staged"), [])

    def test_a_commit_is_judged_by_the_settings_that_go_into_it(self):
        self.commit({".tama.json": '{"version": 1, "exclude": ["a.sh"]}'})
        self.write({"a.sh": COPY, "b.sh": COPY})
        self.git("add", ".")
        self.write({".tama.json": '{"version": 1, "exclude": ["b.sh"]}'})
        self.assertEqual(self.files("--staged"), ["b.sh"])
        self.assertIn(".tama.json: skipped: its edits count once", self.tama("scan", "--staged").stderr)
        self.git("add", ".")
        self.assertEqual(self.tama("scan", "--staged").stderr, "")
        (self.project / ".tama.json").unlink()
        self.assertEqual(self.files("--staged"), ["a.sh"])
        self.git("add", ".")
        self.assertEqual(self.files("--staged"), ["a.sh", "b.sh"])
        self.write({".tama.json": '{"version": 1, "exclude": ["*.sh"]}'})
        self.assertEqual(self.files("--staged"), [])

    def test_a_bare_repository_has_the_settings_and_baseline_of_its_commits(self):
        self.commit({"known.sh": COPY, ".tama.json": '{"version": 1, "exclude": ["gen"], "baseline": "ci/b.json"}'})
        self.findings("--write-baseline", "ci/b.json")
        self.commit({"known.sh": COPY + LINK, "gen/a.sh": COPY + COPY, "new.sh": OTHER_COPY})
        self.git("clone", "-q", "--bare", ".", "../bare.git")
        for args in (["--history"], ["--diff", "HEAD~"]):
            self.assertEqual(self.files(*args, cwd=self.home / "bare.git"), ["new.sh"])
        self.write({".tama.json": '{"version": 1}'}, self.home / "bare.git")
        self.assertEqual(len(self.files("--diff", "HEAD~", cwd=self.home / "bare.git")), 4)

    def test_a_conflict_is_named(self):
        self.commit({"a.sh": "echo base\n"})
        self.git("branch", "topic")
        self.commit({"a.sh": LINK})
        self.git("switch", "-q", "topic")
        self.commit({"a.sh": COPY})
        self.run_program("git", "merge", "main")
        self.assert_trouble("--staged", says="a.sh: has a conflict")


class ThroughLibgit2(Reading, ScanJourney):
    def setUp(self):
        super().setUp()
        self.init()

    def test_needs_no_git_program(self):
        self.commit({"a.sh": LINK, ".gitignore": "gen\n"})
        self.commit({"a.sh": COPY})
        self.write({"b.sh": OTHER_COPY, "gen/c.sh": COPY})
        self.git("add", ".")
        alone = {"env": {"PATH": "/nonexistent"}}
        self.assertEqual(self.files("--staged", **alone), ["b.sh"])
        self.assertEqual(self.files("--diff", "HEAD~...HEAD", **alone), ["a.sh"])
        self.assertEqual(self.files("--history", **alone), ["a.sh"])
        self.assertEqual(self.files(**alone), ["a.sh", "b.sh"])


class ThroughGitWithSha256(Reading, ScanJourney):
    def setUp(self):
        super().setUp()
        self.init("--object-format=sha256")


class Shapes(ScanJourney):
    def setUp(self):
        super().setUp()
        self.init()
        self.first = self.commit({"in/a.sh": LINK, "out/old.sh": OTHER_COPY, ".gitignore": "*.gen.sh\n"})

    def assert_reads_the_index(self, shape):
        self.write({"in/a.gen.sh": COPY, "in/untracked.gen.sh": COPY})
        self.git("add", "-f", "in/a.gen.sh")
        shape()
        self.assertEqual(self.files("--staged"), ["in/a.gen.sh"])
        self.assertEqual(self.files("in"), ["in/a.gen.sh"])

    def test_split_index(self):
        self.assert_reads_the_index(lambda: self.git("update-index", "--split-index"))

    def test_sparse_index(self):
        self.assert_reads_the_index(lambda: self.git("sparse-checkout", "set", "--cone", "--sparse-index", "in"))

    def test_index_version_4(self):
        self.assert_reads_the_index(lambda: self.git("update-index", "--index-version", "4"))

    def test_only_what_is_staged_is_read_among_folders_that_did_not_change(self):
        self.init()
        self.commit({name: COPY for name in ("a/x.sh", "a.sh", "a-b/x.sh", "b/c/x.sh", "b/d/x.sh", "e/x.sh")})
        staged = ["a0.sh", "b/c/y.sh", "b/cc/x.sh", "f.sh"]
        self.write({name: COPY for name in staged})
        self.git("add", *staged)
        self.git("rm", "-rq", "e")
        for version in "234":
            self.git("update-index", "--index-version", version)
            self.assertEqual(self.files("--staged", env={"PATH": "/nonexistent"}), staged)
            self.git("write-tree")

    def test_index_without_a_hash(self):
        """index.skipHash leaves zeros where the checksum would be."""
        index = self.project / ".git/index"
        self.assert_reads_the_index(lambda: index.write_bytes(index.read_bytes()[:-20] + bytes(20)))

    def test_large_index_with_git_and_without(self):
        blob = self.git("rev-parse", "HEAD:in/a.sh")
        entries = "".join(f"100644 {blob}\t{'long' * 60}/{n}.txt\n" for n in range(4000))
        self.assert_reads_the_index(lambda: self.git("update-index", "--index-info", stdin=entries))
        self.assertEqual(self.files("--staged", env={"PATH": "/nonexistent"}), ["in/a.gen.sh"])

    def clone(self, *options):
        self.git("config", "uploadpack.allowFilter", "true")
        self.git("clone", "-q", *options, f"file://{self.project}", "../clone")
        return self.home / "clone"

    def test_shallow_clone(self):
        self.commit({"b.sh": "echo\n"})
        self.commit({"c.sh": COPY})
        clone = self.clone("--depth", "2")
        self.assertEqual(self.files("--diff", "HEAD~...HEAD", cwd=clone), ["c.sh"])
        self.assert_trouble("--diff", f"{self.first}..HEAD", cwd=clone, says="git fetch --unshallow")
        self.assert_trouble("--diff", "HEAD~2...HEAD", cwd=clone, says="fetch-depth: 0")
        report = self.report("--history", cwd=clone, status=1)
        self.assertEqual([found["file"] for found in report["findings"]], ["c.sh", "out/old.sh"])
        self.assertIn("shallow", report["stats"]["skipped"][0]["message"])

    def test_shallow_clone_without_the_merge_base(self):
        self.git("branch", "topic")
        self.commit({"b.sh": "echo\n"})
        self.git("switch", "-q", "topic")
        self.commit({"c.sh": COPY})
        clone = self.clone("--depth", "1", "--no-single-branch")
        done = self.assert_trouble("--diff", "origin/main...HEAD", cwd=clone, says="no merge base")
        self.assertIn("git fetch --unshallow", done.stderr)

    def test_partial_clone(self):
        self.commit({"out/old.sh": LINK})
        clone = self.clone("--filter=blob:none")
        shutil.copytree(clone, self.home / "offline")
        self.assertEqual(self.files("--history", cwd=clone), ["out/old.sh"])
        self.git("remote", "set-url", "origin", self.home / "gone", cwd=self.home / "offline")
        self.assert_trouble("--history", cwd=self.home / "offline", says="out/old.sh")

    def test_unknown_revisions_and_paths(self):
        self.assert_trouble("--diff", "nope..HEAD", says="unknown revision 'nope'")
        self.assert_trouble("--diff=--all..HEAD", says="unknown revision '--all'")
        self.assert_trouble("--history", "nope", says="unknown revision 'nope'")
        self.assert_trouble("--history", "--", "in", "nope", says="nope: no such file")
        self.assert_trouble("--staged", cwd=self.home, says="not in a git repository")

    def test_corrupt_index(self):
        self.write({".git/index": "not an index" * 9, "a.gen.sh": LINK})
        self.assert_trouble("--staged", says="index")
        self.assert_trouble(says="index")

    def test_corrupt_config(self):
        self.write({".git/config": "[core\n"})
        for args in ([], ["--staged"], ["--history"], ["--diff", "HEAD"]):
            self.assert_trouble(*args, says="config")

    def test_damaged_objects(self):
        for name, says in (("HEAD:out/old.sh", "out/old.sh"), ("HEAD:out", "cannot read the repository")):
            object_id = self.git("rev-parse", name)
            path = self.project / ".git/objects" / object_id[:2] / object_id[2:]
            path.unlink()
            path.write_text("damaged")
            self.assert_trouble("--history", says=says)

    def test_a_missing_import_is_not_clean(self):
        self.commit({"names.py": NAMES})
        self.commit({"seed.py": USES_NAMES})
        blob = self.git("rev-parse", "HEAD:names.py")
        (self.project / ".git/objects" / blob[:2] / blob[2:]).unlink()
        self.assert_trouble("--diff", "HEAD~", says="names.py: its content is missing")

    def test_a_damaged_branch(self):
        for text in ("1" * 40 + "\n", "damaged\n", ""):
            self.write({".git/refs/heads/old/lost": text})
            self.assert_trouble("--history", says="lost")
