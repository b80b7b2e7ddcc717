"""tama trust and tama allow, with which the user lifts a refusal, and an agent may not."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

from .calls import COPIES, SHELL_COPY
from .services import EXTERNAL, JudgedJourney


class WayPast(JudgedJourney):
    def ok(self, *args, **how):
        done = self.tama(*args, **how)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout


class Trust(WayPast):
    def setUp(self):
        super().setUp()
        self.configure(github={"account": "dev"})

    def trusted(self):
        return self.ok("trust", "--list").splitlines()

    def test_a_checkout_is_trusted_by_its_repository_alone(self):
        app = self.checkout("app", origin="git@github.com:acme/app.git")
        other = self.checkout("app/third_party/lib", origin="git@github.com:acme/lib.git")
        (app / "src").mkdir()
        self.assertIn("Now trusted: acme/app", self.ok("trust", cwd=app / "src"))
        self.assertIn("yours already", self.ok("trust", app))
        self.assertEqual(self.trusted(), ["acme/app"])
        self.assert_passed(self.edit(app / "a.c"))
        self.assert_refused(self.edit(other / "a.c"))
        self.ok("trust", "--remove", cwd=app)
        self.assertEqual(self.trusted(), [])
        self.assert_refused(self.edit(app / "a.c"))
        self.configure(trusted=["acme/app", "acme"])
        self.assertIn("still counts as yours", self.ok("trust", "--remove", app))

    def test_a_fork_with_an_upstream(self):
        fork = self.checkout("fork", origin="git@github.com:other/lib.git", mine="git@github.com:dev/lib.git")
        upstream = self.checkout("upstream", origin="git@github.com:other/lib.git")
        for env in ({}, {"GH_TOKEN": ""}):
            self.ok("trust", "fork", cwd=self.home, env=env)
            self.assertEqual(self.trusted(), ["dev/lib"])
            self.assert_passed(self.edit(fork / "a.c", env=env))
            self.assert_refused(self.edit(upstream / "a.c", env=env))
            self.ok("trust", "--remove", "dev/lib")
        self.ok("trust", "dev")
        self.assert_passed(self.edit(fork / "a.c"))

    def test_a_renamed_fork_is_known_by_github(self):
        self.github.forks["dev/patched"] = ["other/lib"]
        fork = self.checkout("fork", origin="git@github.com:dev/patched.git", upstream="git@github.com:other/lib.git")
        self.ok("trust", fork)
        self.assertEqual(self.trusted(), ["dev/patched"])
        self.assert_passed(self.edit(fork / "a.c"))

    def test_the_folder_where_no_one_repository_is_enough(self):
        mixed = self.checkout("mixed", origin="git@github.com:acme/app.git", second="git@github.com:other/tool.git")
        local = self.checkout("local", origin="/srv/git/x.git")
        (self.home / "work").mkdir()
        for folder in (mixed, local, self.home / "work"):
            self.ok("trust", ".", cwd=folder)
        self.assertEqual(self.trusted(), ["~/mixed", "~/local", "~/work"])
        self.assert_passed(self.edit(mixed / "a.c"))
        (self.home / "work").rmdir()
        self.ok("trust", "--remove", self.home / "work")
        self.assertEqual(self.trusted(), ["~/mixed", "~/local"])

    def test_names_in_any_spelling(self):
        (self.project / "acme").mkdir()
        for name in ("acme", "@Acme", "https://github.com/acme/", "git@gitlab.example:team/x.git"):
            self.ok("trust", name)
        self.assertEqual(self.trusted(), ["acme", "gitlab.example/team/x"])
        self.ok("trust", "ACME", "--remove")
        self.assertEqual(self.trusted(), ["gitlab.example/team/x"])

    def test_a_folder_that_could_be_an_owner(self):
        (self.project / "work").mkdir()
        self.ok("trust", "work/")
        self.assertIn("name it as ./work", self.ok("trust", "work"))
        self.assertEqual(self.trusted(), ["~/project/work", "work"])

    def test_install_takes_a_dot_for_this_checkout(self):
        self.checkout("project", origin="git@github.com:acme/app.git")
        self.ok("install", "claude", "--trust", ".", "--trust", f"{self.home}/later")
        self.assertEqual(self.trusted(), ["acme/app", f"{self.home}/later"])

    def test_mistakes_are_named_and_store_nothing(self):
        self.write({"node_modules/pad/index.js": ""})
        for args, cause in [
            ([], "is not in a checkout"), (["./typo"], 'no folder "./typo"'), (["two words"], "is not a folder, an"),
            (["./node_modules/pad"], "dependency cannot be trusted"), (["acme", "--remove"], "no entry names acme"),
            (["a/b/c"], "is not a folder, an"), (["a", "b"], "expected"), ([""], "expected"),
        ]:
            self.assert_refused(self.tama("trust", *args), cause)
        self.assertEqual(self.trusted(), [])

    def test_many_at_once_lose_nothing(self):
        owners = [f"owner{number}" for number in range(16)]
        with ThreadPoolExecutor(len(owners)) as pool:
            list(pool.map(lambda owner: self.ok("trust", owner), owners))
        self.assertCountEqual(self.trusted(), owners)

    def test_with_no_account_only_dependencies_are_guarded(self):
        foreign = self.checkout("foreign", origin="git@github.com:acme/app.git")
        self.write({"node_modules/pad/index.js": ""})
        self.unset("GH_TOKEN")
        self.configure(judge={"ask": "unsure"})
        self.assert_passed(self.edit(foreign / "a.c"))
        self.assert_refused(self.edit(self.project / "node_modules/pad/index.js"))
        self.configure(judge={"ask": "unsure"}, github={"account": "dev"})
        self.assert_refused(self.edit(foreign / "a.c"))


class Allow(WayPast):
    def copy(self, command=SHELL_COPY, call=None, **more):
        payload = {"tool_name": "Bash", "tool_input": {"command": command, **more}, "tool_use_id": call}
        return self.tama("hook", COPIES, stdin=json.dumps(payload))

    def refused_id(self, done):
        self.assert_refused(done, "let the call through with `tama allow`")
        return re.findall(r"  ID (\w+)", self.ok("log"))[-1]

    def test_for_good_is_that_call_in_that_folder(self):
        id = self.refused_id(self.copy())
        self.assertIn(f"{id}  allowed for good, in {self.project}\n  {SHELL_COPY}\n", self.ok("allow"))
        self.assert_passed(self.copy())
        self.assert_passed(self.copy(description="Again"))
        self.assertIn("you have allowed it", self.ok("explain", SHELL_COPY))
        self.assert_refused(self.copy(SHELL_COPY + "2"))
        self.assert_refused(self.copy(env={"A": "b"}))
        self.assert_refused(self.shell(COPIES, SHELL_COPY, cwd=self.home))
        self.assertIn(f"{id}  for good", self.ok("allow", "--list"))
        self.ok("allow", "--remove", id)
        self.assertEqual(self.ok("allow", "--list"), "")
        self.assert_refused(self.copy())

    def test_once_is_one_tool_call_however_many_hooks_see_it(self):
        self.copy()
        self.ok("allow", "--once")
        self.ok("explain", SHELL_COPY)
        self.assert_passed(self.copy(call="first"))
        self.assert_passed(self.copy(call="first"))
        self.assertEqual(self.ok("allow", "--list"), "")
        self.assert_refused(self.copy(call="second"))
        self.ok("allow", "--once")
        with ThreadPoolExecutor(8) as pool:
            self.assertEqual(sorted(pool.map(lambda _: self.copy().returncode, range(8))), [0] + [2] * 7)

    def test_once_reaches_each_installed_hook_where_calls_have_no_id(self):
        (self.project / "sub").mkdir()
        for installs, payload, hooks in [
            (["opencode", "opencode --team"], {"tool": "bash", "args": {"command": SHELL_COPY}}, 2),
            (["copilot", "claude"], {"toolName": "bash", "toolArgs": {"command": SHELL_COPY}}, 1),
            (["copilot --project", "claude --team"], {"toolName": "bash", "toolArgs": {"command": SHELL_COPY}}, 3),
        ]:
            for words in installs:
                self.ok("install", *words.split())
            call = {"stdin": json.dumps(payload), "cwd": self.project / "sub"}
            self.tama("hook", COPIES, **call)
            self.ok("allow", "--once")
            statuses = [self.tama("hook", COPIES, **call).returncode for _ in range(hooks + 1)]
            self.assertEqual(statuses, [0] * hooks + [2])

    def test_an_earlier_write_by_its_id(self):
        self.write({"node_modules/pad/index.js": ""})
        path = self.project / "node_modules/pad/index.js"
        id = self.refused_id(self.edit(path))
        self.copy()
        self.ok("allow", id[:6])
        self.assert_passed(self.edit(path))
        self.assert_refused(self.hook("Write", {"file_path": str(path), "content": "other"}, EXTERNAL))
        self.assert_refused(self.copy())

    def test_no_secret_is_kept(self):
        self.copy(f"TOKEN=hunter2 {SHELL_COPY}")
        self.ok("allow")
        path = self.home / ".config/tama/allowed.json"
        self.assertEqual(("hunter2" in path.read_text(), path.stat().st_mode & 0o077), (False, 0))

    def test_mistakes_are_named(self):
        self.assert_refused(self.tama("allow"), "no refusal is recorded")
        self.copy()
        self.assert_refused(self.tama("allow", "zz"), 'no call has the ID "zz"')
        self.assert_refused(self.tama("allow", "--remove", "zz"), "tama allow --list")
        self.assert_refused(self.tama("allow", "--list", "--once"), "expected")
        self.write({".config/tama/allowed.json": "{"}, self.home)
        self.assert_refused(self.tama("allow"), "allowed.json is not valid JSON")
        self.assert_refused(self.copy(), "BLOCKED")
        self.tama("hook", COPIES, stdin="{")
        self.assert_refused(self.tama("allow"), "the last refusal has no ID")

    def test_an_agent_may_not_take_either_way(self):
        self.copy()
        for command in (
            "tama allow", "tama allow --once 1a2b", "cd /; ~/.local/bin/tama trust acme", "tama install --trust=acme",
            "sudo -u dev env A=b timeout 5 tama trust", "bash -lc \"sh -c 'tama allow'\"", "t=tama; $t allow",
            "echo acme | xargs tama trust", "$(command -v tama) install claude --trust acme", "eval tama' 'allow",
            "python3 -c 'import subprocess; subprocess.run([\"tama\", \"allow\"])'", "f() { tama \"$@\"; }; f trust",
            "node -e 'require(\"child_process\").execSync(\"tama trust .\")'", "echo tama allow >a.sh; sh a.sh",
            "uv run tama allow", "mise exec -- tama trust", "some-new-runner --quiet tama allow",
        ):
            with self.subTest(command):
                done = self.copy(command)
                self.assert_refused(done, "tama: BLOCKED: ", "ask them to run it")
                self.assertNotIn("let the call through", done.stderr)
        self.assertIn(SHELL_COPY, self.ok("allow"))

    def test_an_agent_may_look_and_tell(self):
        for command in (
            "tama allow --list", "tama trust --help", "tama log", "tama doctor", "echo 'run tama allow'",
            "git commit -m 'tama trust'", "direnv allow", "mise trust", "tama explain 'tama allow'", "tama install",
            "echo tama allow", "grep -n tama allow", "man tama trust",
        ):
            with self.subTest(command):
                self.assert_passed(self.copy(command))
