"""Whose source a path is, seen through a write to it. No judge takes part."""

import time

from .services import EXTERNAL, GitHub, JudgedJourney, Reply

OWN, FOREIGN, FORK = (f"https://github.com/{name}.git" for name in ("dev/project", "other/lib", "dev/lib"))
WAY_OUT = "use documented configuration, APIs or a separately owned extension instead"

# A folder in a dependency, and the marker without which it is the user's own.
DEPENDENCIES = {
    "a/node_modules/.pnpm/x@1/node_modules/x": None,
    "b/.yarn/unplugged/x": None,
    ".yarn/berry/cache": None,
    ".cache/yarn/v6/x": None,
    ".local/share/pnpm/store/v10/files": None,
    ".bun/install/cache/x": None,
    "c/.venv/lib/python3.12/site-packages/x": None,
    "usr/lib/python3/dist-packages/x": None,
    ".cache/uv/archive-v0/x": None,
    ".cargo/git/checkouts/x-1/abc": None,
    "go/pkg/mod/example.com/x@v1.0.0": None,
    ".gem/ruby/3.3.0/gems/x-1": None,
    "d/.build/checkouts/X": None,
    "DerivedData/App-a/SourcePackages/checkouts/X": None,
    ".cocoapods/repos/trunk": None,
    ".m2/repository/org/x": None,
    ".gradle/caches/modules-2/files-2.1/x": None,
    ".pub-cache/hosted/pub.dev/x-1": None,
    ".hex/packages/hexpm": None,
    "p/.terraform/modules/vpc": None,
    "q/build/_deps/fmt-src": None,
    "q/vcpkg_installed/x64/include": None,
    ".conan2/p/zlib1/s": None,
    ".nuget/packages/x/1.0": None,
    "r/.pio/libdeps/uno/X": None,
    "r/managed_components/espressif__x": None,
    "s/Library/PackageCache/com.unity.x@1": None,
    ".cache/deno/remote/https": None,
    ".ansible/collections/ansible_collections/a/b": None,
    ".claude/plugins/cache/market/x": None,
    ".vscode/extensions/a.b-1.0.0": None,
    ".vscode-server/extensions/a.b-1.0.0": None,
    ".rustup/toolchains/stable/lib": None,
    ".local/share/uv/python/cpython-3.12/lib": None,
    "t/ansible_collections/a/b/roles": "t/ansible_collections/a/b/MANIFEST.json",
    "e/vendor/example.com/x": "e/vendor/modules.txt",
    "f/third-party/x/src": "f/third-party/x/.cargo-checksum.json",
    "g/vendor/acme/x": "g/vendor/composer/installed.json",
    "h/Pods/X": "h/Pods/Manifest.lock",
    "i/deps/x/lib": "i/deps/x/hex_metadata.config",
    "j/gems/x-1": "j/specifications/x-1.gemspec",
    "k/bundler/gems/x-abc": "k/specifications/y-1.gemspec",
    "l/checkouts/X": "l/workspace-state.json",
    "m/registry/src/index/x-1/src": "m/registry/src/index/x-1/.cargo-ok",
    "n/example.com/x@v1.0.0": "n/cache/download/lock",
    "o/org/x/1.0": "o/org/x/1.0/_remote.repositories",
}


class Dependencies(JudgedJourney):
    def test_every_manager(self):
        for folder, marker in DEPENDENCIES.items():
            with self.subTest(folder):
                self.write({f"{folder}/file": ""}, self.home)
                if marker:
                    self.assert_passed(self.edit(self.home / folder / "file"))
                    self.write({marker: ""}, self.home)
                self.assert_refused(self.edit(self.home / folder / "file"), "installed dependency source", WAY_OUT)

    def test_variables_move_them(self):
        (self.home / "link").symlink_to("moved")
        for variable, value, folder in (
            ("CARGO_HOME", "{}/link", "moved/registry/src"),
            ("GOPATH", "/nowhere:{}/moved", "moved/pkg/mod/x"),
            ("GOMODCACHE", "{}/moved/", "moved/x"),
            ("GEM_HOME", "{}/moved", "moved/gems/x-1"),
            ("PUB_CACHE", "{}/moved", "moved/hosted"),
        ):
            with self.subTest(variable):
                self.write({f"{folder}/file": ""}, self.home)
                self.assert_passed(self.edit(self.home / folder / "file"))
                self.assert_refused(self.edit(self.home / folder / "file", env={variable: value.format(self.home)}))

    def test_look_alikes_are_the_users(self):
        for name in (".yarn/patches/x.patch", "src/node_modules", "my_node_modules/a", "Packages/X/a", "app@v2/go.mod"):
            self.write({name: ""})
            self.assert_passed(self.edit(self.project / name))

    def test_caches_and_work_folders_are_left_to_tools(self):
        self.write({"node_modules/x/file": "", "site-packages/x/file": "", "_deps/fmt-build/file": ""})
        for path in (".cache/a", ".vite/deps/a", ".pnpm_patches/x@1/a", "x/.cache/a", "../_deps/fmt-build/a",
                     "../site-packages/x/__pycache__/a.pyc"):
            self.assert_passed(self.edit(self.project / "node_modules" / path))
        for path in (".pnpm/x@1/a", ".bin/x", "x/.eslintrc", "x/cache/a"):
            self.assert_refused(self.edit(self.project / "node_modules" / path), WAY_OUT)

    def test_a_refusal_names_the_managers_way_to_patch(self):
        for folder, way in ((".cargo/registry/x", "[patch]"), ("go/pkg/mod/x", "`replace`"), ("node_modules", "pnpm")):
            self.write({f"{folder}/file": ""}, self.home)
            self.assertIn(way, self.edit(self.home / folder / "file").stderr.partition("must change, ")[2])

    def test_links_are_followed_first(self):
        self.write({"node_modules/x/lib/a.js": "", "packages/ui/a.js": ""})
        links = {"node_modules/ui": "../packages/ui", "lib": "node_modules/x/lib", "new": "lib/../b.js", "loop": "loop"}
        for name, target in links.items():
            (self.project / name).symlink_to(target)
        self.assert_passed(self.edit(self.project / "node_modules/ui/a.js"))
        self.assert_passed(self.edit(self.project / "loop/a.js"))
        package = self.project / "node_modules/x"
        self.assert_refused(self.edit(self.project / "lib/c/d.js"), f"lib/c/d.js resolves to {package}/lib/c/d.js")
        self.assert_refused(self.edit(self.project / "new"), f"new resolves to {package}/b.js")

    def test_both_ends_of_a_move(self):
        self.write({"node_modules/x/a.js": "a\n", "a.js": "a\n"})
        for old, new in (("a.js", "node_modules/x/b.js"), ("node_modules/x/a.js", "b.js")):
            patch = f"*** Begin Patch\n*** Update File: {old}\n*** Move to: {new}\n@@\n-a\n+b\n*** End Patch\n"
            self.assert_refused(self.hook("apply_patch", {"command": patch}, EXTERNAL), "node_modules/x/", WAY_OUT)
            self.assert_refused(self.shell(EXTERNAL, f"apply_patch <<'EOF'\n{patch}EOF"), "node_modules/x/", WAY_OUT)
        self.assertEqual(self.judge.requests, [])


class CheckoutJourney(JudgedJourney):
    def with_remote(self, url, **how):
        if not (self.project / ".git").exists():
            self.checkout("project")
        self.git("config", "remote.origin.url", url)
        return self.edit(self.project / "a.c", **how)


class Remotes(CheckoutJourney):
    def test_any_remote_under_any_name(self):
        root = self.checkout("mixed", origin=OWN, **{"Up.Stream": FOREIGN})
        self.assert_refused(self.edit(root / "a.c"), "Up.Stream is other/lib", "owned by other, not by dev", "ask them")

    def test_a_push_url_counts_unless_it_only_forbids_pushing(self):
        root = self.checkout("pushed", origin=OWN)
        self.git("remote", "set-url", "--push", "origin", "no_push", cwd=root)
        self.assert_passed(self.edit(root / "file"))
        self.git("remote", "set-url", "--push", "origin", FOREIGN, cwd=root)
        self.assert_refused(self.edit(root / "file"), "origin.pushurl is other/lib")

    def test_a_changed_remote_is_seen_at_once(self):
        self.assert_passed(self.with_remote("https://github.com/dev/x"))
        config = self.project / ".git/config"
        for old, new, status in (("dev/x", "eve/x", 2), ("eve/x", "dev/x", 0)) * 3:
            config.write_text(config.read_text().replace(old, new))
            self.assertEqual(self.edit(self.project / "a.c").returncode, status)

    def test_a_second_url_and_included_files(self):
        self.assert_passed(self.with_remote(OWN))
        self.git("config", "include.path", "more")
        self.assert_passed(self.edit(self.project / "a.c"))
        self.write({".git/more": f'[remote "origin"]\nurl = {FOREIGN}\n'})
        self.assert_refused(self.edit(self.project / "a.c"), "other/lib")

    def test_instead_of(self):
        self.assert_refused(self.with_remote("gh:dev/project"), "unsupported ownership provenance origin=gh:dev/")
        self.git("config", "--global", "url.https://gitlab.example/.insteadOf", "gh")
        self.git("config", "--global", "url.https://github.com/.insteadOf", "gh:")
        self.assert_passed(self.edit(self.project / "a.c"))

    def test_an_ssh_alias(self):
        self.assert_refused(self.with_remote("git@work:dev/project.git"), "origin=git@work:dev/project.git")
        hosts = 'Match exec "false"\n HostName no\nHost * !work\n HostName no\nHost a w*k # mine\n Hostname=GitHub.com'
        self.write({".ssh/config": "Include conf.d/*\n", ".ssh/conf.d/work": hosts}, self.home)
        self.assert_passed(self.edit(self.project / "a.c"))

    def test_userinfo_is_neither_printed_nor_stored(self):
        done = self.with_remote("https://dev:hunter2@gitlab.example/dev/x.git")
        self.assert_refused(done, "unsupported ownership provenance origin=https://gitlab.example/dev/x.git")
        for path in self.home.glob(".*/**/tama/**/*.json*"):
            self.assertNotRegex(path.read_text(), "hunter2|fake-token")

    def test_unreadable_never_looks_like_none(self):
        self.checkout("project")
        self.assert_passed(self.edit(self.project / "a.c"))
        for config, cause in {
            '[remote "origin\n': "bad config line 1",
            "[core]\nrepositoryformatversion = 1\n[extensions]\nunheard = of\n": "unheard",
        }.items():
            self.write({".git/config": config})
            self.assert_refused(self.edit(self.project / "a.c"), f"reading remotes at {self.project} failed: ", cause)
        self.write({"lost/.git": "gitdir: /nowhere\n"}, self.home)
        self.assert_refused(self.edit(self.home / "lost/a.c"), "reading remotes at")
        self.assert_refused(self.edit(self.checkout("new") / "a.c", env={"PATH": "/nowhere"}), "cannot run git")

    def test_a_checkout_of_another_user_of_this_machine_is_still_read(self):
        self.assert_refused(self.with_remote(FOREIGN, env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}), "other/lib")

    def test_the_environment_cannot_aim_git_elsewhere(self):
        own, foreign = self.checkout("own", origin=OWN), self.checkout("foreign", origin=FOREIGN)
        aimed = {"GIT_DIR": f"{own}/.git", "GIT_COMMON_DIR": f"{own}/.git", "GIT_CONFIG": f"{own}/.git/config"}
        self.assert_refused(self.edit(foreign / "a.c", env=aimed), "other/lib")
        self.git("config", "--global", "remote.everywhere.url", FOREIGN)
        self.assert_passed(self.edit(own / "a.c"))

    def test_nested_checkouts_worktrees_submodules_and_bare_repositories(self):
        self.checkout("project", origin=OWN)
        foreign = self.checkout("foreign", origin=FOREIGN)
        self.git("commit", "-qm", "Start", "--allow-empty", cwd=foreign)
        self.git("worktree", "add", "-q", self.project / "tree", cwd=foreign)
        self.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", foreign, "sub")
        self.git("init", "-q", "--bare", "bare")
        for folder in ("sub", "bare"):
            self.git("config", "remote.origin.url", FOREIGN, cwd=self.project / folder)
        (foreign / "empty/.git").mkdir(parents=True)
        for path in ("tree/a.c", "sub/a.c", "bare/config", ".git/modules/sub/config", "../foreign/empty/a.c"):
            self.assert_refused(self.edit(self.project / path), "other/lib")
        self.assert_passed(self.edit(self.project / "a.c"))
        self.assert_passed(self.edit(self.checkout("foreign/mine", origin=OWN) / "a.c"))

    def test_trusted(self):
        for url, entry in (
            ("git@github.com:Acme/app.git", "acme"),
            ("git@github.com:acme/app.git", "https://github.com/Acme/"),
            (FORK, "dev/lib"),
            (FORK, "other"),
            ("https://gitlab.example/team/group/x.git", "gitlab.example/team"),
            ("/srv/git/x.git", "~/project"),
        ):
            with self.subTest(entry):
                self.configure(trusted=["acm", "acme/other", "dev/li", "gitlab.example/te", "~/pro", ""])
                self.assert_refused(self.with_remote(url))
                self.configure(trusted=[entry])
                self.assert_passed(self.with_remote(url))


class Hub(CheckoutJourney):
    def test_forks(self):
        self.github.forks |= {"dev/second": ["dev/first"], "dev/third": ["dev/lib", "other/lib"]}
        self.assert_refused(self.with_remote(FORK), "dev/lib, a fork of other/lib")
        self.assert_refused(self.with_remote("git@github.com:dev/third"), "a fork of other/lib")
        self.assert_passed(self.with_remote("git@github.com:dev/second"))

    def test_the_owner_is_the_one_after_a_rename(self):
        self.github.renamed = {"old-name/x": "dev/x", "dev/given": "other/given"}
        self.assert_passed(self.with_remote("https://www.github.com/old-name/x"))
        self.assert_refused(self.with_remote("ssh://git@ssh.github.com:443/dev/given"), "owned by other")

    def test_the_token_follows_no_redirect_to_another_server(self):
        other = self.serve(GitHub())
        self.github.fault = Reply(301, headers={"Location": f"{other.base}/user"})
        self.assert_refused(self.with_remote(OWN), "redirects to another server")
        self.assertEqual(other.requests, [])

    def test_a_private_repository_goes_by_its_url(self):
        self.github.private = {"dev/project", "other/lib"}
        self.assert_passed(self.with_remote(OWN))
        self.assert_refused(self.with_remote(FOREIGN), "owned by other")
        self.assert_refused(self.with_remote(FORK), "a fork of")
        self.assert_passed(self.with_remote(OWN))
        self.assertEqual(len(self.github.requests), 4)

    def test_an_old_answer_serves_until_github_is_back(self):
        self.assert_refused(self.with_remote(FORK), "a fork of")
        limit = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time()) + 900}
        for fault in (Reply(502), Reply(200, "<html>"), Reply(403, {"message": "API rate limit exceeded"}, limit)):
            self.let_time_pass()
            self.github.requests, self.github.fault = [], fault
            for _ in range(2):
                self.assert_refused(self.with_remote(FORK), "a fork of")
            self.assertEqual(len(self.github.requests), 1)
        self.let_time_pass()
        self.github.forks, self.github.fault = {}, None
        self.assert_passed(self.with_remote(FORK))

    def test_no_account(self):
        self.assert_refused(self.with_remote(OWN, env={"GH_TOKEN": "bad"}), "cannot be established", "Bad credentials")
        self.unset("GH_TOKEN")
        self.assert_refused(self.with_remote(OWN), "source ownership cannot be established", "no account is known")
        self.write({".config/gh/hosts.yml": "github.com: [\n"}, self.home)
        self.assert_refused(self.with_remote(OWN), "hosts.yml is not valid YAML")
        self.assert_passed(self.edit(self.checkout("local") / "a.c"))

    def test_the_account_from_hosts_yml_needs_no_request_and_no_gh(self):
        self.unset("GH_TOKEN")
        self.program("gh", 'open(os.path.expanduser("~/gh-ran"), "w")')
        hosts = "\ufeffgithub.com:\r\n    users:\r\n        other:\r\n        dev:\r\n    user: 'dev' # active"
        self.write({".config/gh/hosts.yml": hosts}, self.home)
        self.assert_passed(self.with_remote(FORK))
        self.assert_refused(self.with_remote(FOREIGN), "not by dev")
        self.assertEqual(self.github.requests, [])
        self.assertFalse((self.home / "gh-ran").exists())
        self.assert_passed(self.with_remote(OWN, env={"GH_TOKEN": "bad"}))

    def test_the_order_of_tokens(self):
        self.github.tokens |= {"second": "two", "plain": "three", "workflow": None}
        hosts = "github.com:\n  user: three\n  users:\n    three:\n      oauth_token: plain\n"
        self.write({"gh/hosts.yml": hosts}, self.home)
        self.env |= {"GH_CONFIG_DIR": str(self.home / "gh"), "GITHUB_TOKEN": "second"}
        self.assert_refused(self.with_remote(FOREIGN), "not by dev")
        self.assert_refused(self.with_remote(FOREIGN, env={"GH_TOKEN": ""}), "not by two")
        self.unset("GH_TOKEN", "GITHUB_TOKEN")
        self.assert_refused(self.with_remote(FOREIGN), "not by three")
        self.assertEqual(self.github.requests[-1].headers["Authorization"], "Bearer plain")
        self.unset("GH_CONFIG_DIR")
        self.assert_passed(self.with_remote(OWN, env={"GITHUB_TOKEN": "workflow", "GITHUB_REPOSITORY_OWNER": "dev"}))

    def test_an_enterprise_host(self):
        enterprise = self.serve(GitHub("/api/v3"))
        enterprise.tokens, enterprise.forks = {"work-token": "d-ev"}, {"d-ev/lib": ["team/lib"]}
        self.env["GH_ENTERPRISE_TOKEN"] = "work-token"
        self.assert_refused(self.with_remote("git@git.example:d-ev/x.git"), "unsupported ownership provenance")
        self.configure(github={"enterprise": {"git.example": f"{enterprise.base}/api/v3"}})
        self.assert_passed(self.with_remote("git@git.example:d-ev/x.git"))
        self.assert_refused(self.with_remote("https://git.example/d-ev/lib"), "a fork of team/lib")
        self.assertEqual(self.github.requests, [])
