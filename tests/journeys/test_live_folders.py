"""Which folders hold a store, for a live command: that depends on the names on this machine."""

from .support import Journey


class LiveFolders(Journey):
    def is_refused(self, command):
        done = self.hook("Bash", {"command": command}, "block-credential-copies")
        self.assertEqual(done.returncode, 2 if "BLOCKED" in done.stderr else 0, done.stderr)
        return done.returncode == 2

    def test_a_harness_folder_counts_even_when_it_is_empty(self):
        self.assertTrue(self.is_refused("cp -r ~/.codex out"))

    def test_a_shared_folder_counts_only_if_a_store_is_there(self):
        self.assertFalse(self.is_refused("cp -r ~/.config out"))
        self.write({".config/cursor/auth.json": "{}"}, self.home)
        self.assertTrue(self.is_refused("cp -r ~/.config out"))

    def test_the_home_and_what_is_above_it_hold_the_stores_that_exist(self):
        self.write({".codex/auth.json": "{}"}, self.home)
        self.assertTrue(self.is_refused("rsync -a ~/ out"))
        self.assertTrue(self.is_refused(f"tar czf all.tgz {self.home.parent}"))
        self.assertFalse(self.is_refused("rsync -a --exclude .codex ~/ out"))

    def test_a_link_on_disk_leads_to_the_store(self):
        self.write({".codex/auth.json": "{}"}, self.home)
        (self.project / "login.json").symlink_to(self.home / ".codex/auth.json")
        self.assertTrue(self.is_refused("cp login.json out"))

    def test_a_store_behind_a_link_is_a_store_under_both_names(self):
        self.write({"dotfiles/agent/.credentials.json": "{}", "dotfiles/vim/vimrc": ""}, self.home)
        self.assertFalse(self.is_refused("tar czf all.tgz ~/dotfiles"))
        (self.home / ".claude").symlink_to("dotfiles/agent")
        self.assertTrue(self.is_refused("tar czf all.tgz ~/dotfiles"))
        self.assertTrue(self.is_refused("cat ~/dotfiles/agent/.credentials.json > out"))
        self.assertTrue(self.is_refused("cp saved.json ~/dotfiles/agent/.credentials.json"))
        self.assertFalse(self.is_refused("tar czf all.tgz ~/dotfiles/vim"))
        self.assertFalse(self.is_refused("rsync -a --exclude .credentials.json ~/dotfiles/ out"))

    def test_so_is_the_file_that_a_store_is_a_link_to(self):
        self.write({"vault/work.json": "{}", "vault/other.json": "{}", ".codex/config.toml": ""}, self.home)
        (self.home / ".codex/auth.json").symlink_to("../vault/work.json")
        self.assertTrue(self.is_refused("cp ~/vault/work.json out"))
        self.assertTrue(self.is_refused("cat ~/vault/work.json | jq . | base64 > out"))
        self.assertTrue(self.is_refused("cat ~/vault/work.json | jq . | tee out"))
        self.assertFalse(self.is_refused("cp ~/vault/other.json out"))

    def test_letter_case_counts_unless_the_disk_ignores_it(self):
        self.write({".codex/auth.json": "{}"}, self.home)
        if not (self.home / ".CODEX").exists():
            self.assertFalse(self.is_refused("cp ~/.Codex/Auth.json out"))
            (self.home / ".codeX").symlink_to(".codex")  # the name by which tama asks the disk
        self.assertTrue(self.is_refused("cp ~/.Codex/Auth.json out"))
        self.assertFalse(self.is_refused("cp ~/.Codex/Config.toml out"))

    def test_a_copy_that_follows_links_takes_the_store_below_a_folder(self):
        self.write({".codex/auth.json": "{}"}, self.home)
        (self.project / "box/agent").mkdir(parents=True)
        (self.project / "box/agent/login").symlink_to(self.home / ".codex/auth.json")
        self.assertTrue(self.is_refused("cp -rL box out"))
        self.assertFalse(self.is_refused("cp -a box out"))
        self.assertFalse(self.is_refused("rsync -aL --exclude agent box/ out"))

    def test_git_add_heeds_the_ignore_files_on_disk(self):
        self.write({".claude/.credentials.json": "{}", ".claude/.git/HEAD": ""}, self.home)
        self.assertTrue(self.is_refused("cd ~/.claude && git add -A"))
        self.write({".gitignore": ".credentials.json\n"}, self.home)  # above the repository
        self.assertTrue(self.is_refused("cd ~/.claude && git add -A"))
        self.write({".claude/.gitignore": "# sign-in\r\n/.cred*\r\n"}, self.home)
        self.assertFalse(self.is_refused("cd ~/.claude && git add -A"))
        self.assertTrue(self.is_refused("cd ~/.claude && git add -f ."))

    def test_what_a_folder_holds_beats_what_it_is_called(self):
        self.write({"backup/config.toml": "", "misc/auth.json": "{}"})
        self.assertFalse(self.is_refused("cp -a backup/. ~/.codex/"))
        self.assertTrue(self.is_refused("cp -a misc/. ~/.codex/"))

    def test_a_rare_file_counts_in_a_folder_once_it_is_there(self):
        command = "rsync -a --exclude auth.json ~/.codex/ out"
        self.assertFalse(self.is_refused(command))
        self.write({".codex/secrets/codex_auth.age": ""}, self.home)
        self.assertTrue(self.is_refused(command))
