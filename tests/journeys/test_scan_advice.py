"""A finding's advice, label and trace."""

from .scanning import ScanJourney

CODEX = "~/.codex/auth.json"


class Advice(ScanJourney):
    def finding(self, name, text):
        [finding] = self.findings("--stdin-name", name, stdin=text + "\n")
        return finding

    def test_it_fits_the_destination(self):
        for command, says in {
            f"cp {CODEX} out/": f"ln -sf {CODEX} TARGET",
            "cp ~/.claude/.credentials.json out/": "ln -sfn ~/.claude TARGET",
            "cp ~/.cursor/auth.json out/": "No link is known to survive a refresh, so use ~/.cursor/auth.json",
            "cp ~/.omp/profiles/a/agent/agent.db out/": "symbolic link to ~/.omp/profiles/NAME/agent/agent.db",
            "rsync -a ~/.omp/ out/": "--exclude='agent.db*'. Then make a symbolic link",
            f"docker cp {CODEX} box:/": "-v ~/.codex:/home/USER/.codex",
            f"scp {CODEX} host:": "its own sign-in (codex login --device-auth)",
            "gh secret set A <~/.claude/.credentials.json": "Store CLAUDE_CODE_OAUTH_TOKEN",
            "zip -r a.zip ~/.codex": "-x '*auth.json'",
            f"cp {CODEX} {CODEX}.bak": "move it with mv",
            f'cp {CODEX} "$HOME/profiles/$1.json"': "a folder of its own, chosen with CODEX_HOME",
            f"cp saved.json {CODEX}": "sign in instead",
            "sqlite3 ~/.omp/agent/agent.db '.backup out.db'": "Make a symbolic link",
        }.items():
            with self.subTest(command):
                self.assertIn(says, self.finding("a.sh", command)["advice"])

    def test_it_is_in_the_files_language(self):
        path = '"/home/me/.codex/auth.json"'
        for name, text, says in (
            ("a.py", f'shutil.copy({path}, "o")', "os.symlink(store, target)"),
            ("a.ts", f'fs.copyFileSync({path}, "o")', "fs.symlinkSync(store, target)"),
            ("a.rb", f'FileUtils.cp({path}, "o")', "FileUtils.ln_sf(store, target)"),
            ("a.rs", f'fn f() {{ fs::copy({path}, "o"); }}', "std::os::unix::fs::symlink(store, target)"),
            ("a.go", f'func f() {{ b, _ := os.ReadFile({path}); os.WriteFile("o", b, 0) }}', "os.Symlink(store, "),
            ("a.swift", f'try fm.copyItem(atPath: {path}, toPath: "o")', "createSymbolicLink(at: target, "),
            ("a.php", f'<?php copy({path}, "o");', "symlink($store, $target)"),
            ("a.cs", f'File.Copy({path}, "o");', "File.CreateSymbolicLink(target, store)"),
            ("a.ps1", f"Copy-Item {path} o", "New-Item -ItemType SymbolicLink"),
            ("a.py", 'shutil.copytree("/home/me/.codex", "o")', 'ignore=shutil.ignore_patterns("auth.json")'),
        ):
            with self.subTest(text):
                self.assertIn(says, self.finding(name, text)["advice"])

    def test_a_label_is_a_sentence(self):
        for command, label in {
            f"cat {CODEX} >out": f"a redirection copies Codex's sign-in ({CODEX}) to another path",
            f"gh secret set A <{CODEX}": f"gh secret set copies Codex's sign-in ({CODEX}) into a secret",
        }.items():
            self.assertEqual(self.finding("a.sh", command)["message"], label)

    def test_a_trace_runs_from_the_name_through_the_read_to_the_copy(self):
        lines = [
            "import os",
            'NAME = "auth.json"',
            'OTHER = os.path.expanduser("~/.codex/config.toml")',
            'FOLDER = os.path.expanduser("~/.codex")',
            "data = open(os.path.join(FOLDER, NAME)).read()",
            "kept = data",
            'open("out", "w").write(OTHER + kept)',
        ]
        trace = [step["line"] for step in self.finding("a.py", "\n".join(lines))["trace"]]
        self.assertEqual((sorted(trace[:2]), trace[2:]), ([2, 4], [5, 6, 7]))
