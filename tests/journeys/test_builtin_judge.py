"""Who decides under each setting of the judge, and what a user can teach the built-in one."""

import json
import re

from .services import EXTERNAL, KEYCHAIN, SENTENCE, JudgedJourney, error
from .support import ROOT

PACKAGE = "node_modules/left-pad"


class Settled(JudgedJourney):
    def setUp(self):
        super().setUp()
        self.write({f"{PACKAGE}/index.js": "", "src/main.js": ""})
        self.checkout("project", origin="https://github.com/dev/project.git")
        self.model = {"url": self.env.pop("TAMA_JUDGE_URL"), "model": self.env.pop("TAMA_JUDGE_MODEL")}
        self.configure(judge={"kind": "builtin"})

    def both(self, command):
        return self.hook("Bash", {"command": command}, EXTERNAL, KEYCHAIN)


class NoModel(Settled):
    def test_a_refusal_has_the_specified_words_and_a_sentence(self):
        self.assert_refused(self.both(f"rm {PACKAGE}/index.js"), f"resolves to {self.project}/{PACKAGE}/index.js",
                            f"the command changes it: `rm` removes {PACKAGE}/index.js.\n", "`pnpm patch`")
        self.assert_refused(self.both("aws sso login"), "reason: `aws sso login` starts an interactive sign-in.\n",
                            "already-approved environment variables")

    def test_an_unknown_path_is_to_be_named(self):
        self.assert_refused(self.both('rm -rf "$TARGET"'), "$TARGET is not a concrete path", "name the path itself")
        self.assert_passed(self.hook("Bash", {"command": 'rm -rf "$TARGET"'}, EXTERNAL, env={"TARGET": "src"}))

    def test_a_search_is_refused_only_while_it_would_meet_a_dependency(self):
        command = "rg -l pad | xargs sed -i s/pad/fill/"
        self.assert_refused(self.both(command), f"files such as {PACKAGE}", "leave that folder out")
        self.write({".gitignore": "node_modules\n"})
        self.assert_passed(self.both(command))
        self.assert_refused(self.both(command.replace("-l", "-l --no-ignore")))

    def test_a_credential_in_the_environment_counts(self):
        self.assert_refused(self.both("supabase projects list"), "is given no credential")
        self.env["SUPABASE_ACCESS_TOKEN"] = "made-up"
        self.assert_passed(self.both("supabase projects list"))

    def test_many_exports_stay_within_the_step_limit(self):
        exports = "".join(f"export V{number}=x\n" for number in range(50_000))
        self.assert_passed(self.both(f"{exports}export SUPABASE_ACCESS_TOKEN=x; supabase projects list"))

    def test_a_deleted_folder_is_searched_for_checkouts_but_a_link_is_not(self):
        self.configure(judge={"kind": "builtin"}, github={"account": "dev"})
        self.checkout("elsewhere/lib", origin="https://github.com/other/lib.git")
        (self.project / "link").symlink_to(self.home / "elsewhere")
        self.assert_refused(self.both("rm -rf ~/elsewhere"), "elsewhere/lib")
        self.assert_passed(self.both("rm -rf link"))

    def test_a_store_is_not_opened_as_a_patch(self):
        self.write({".codex/auth.json": f"--- a/{PACKAGE}/index.js\n+++ b/{PACKAGE}/index.js\n"}, self.home)
        self.assert_passed(self.shell(EXTERNAL, "git apply ~/.codex/auth.json"))

    def test_a_sentence_repeats_no_secret(self):
        secret = "ghp_" + "a1B2" * 9
        done = self.both(f"TOKEN={secret}; touch {PACKAGE}/$TOKEN")
        self.assert_refused(done, "`touch`")
        self.assertNotIn(secret, done.stderr)

    def test_powershell(self):
        def run(command):
            return self.hook("PowerShell", {"command": command}, EXTERNAL, KEYCHAIN)

        for command in (f"Remove-Item -Recurse -Path {PACKAGE}", f"'x' | set-content {PACKAGE}/index.js",
                        f"Copy-Item src/main.js -Destination {PACKAGE}", "if ($true) { az login }"):
            self.assert_refused(run(command), "BLOCKED")
        for command in (f"Get-Content {PACKAGE}/index.js | Set-Content -Path copy.js",
                        f"Copy-Item -Destination src -Path {PACKAGE}/index.js", "Get-ChildItem | Select-String login"):
            self.assert_passed(run(command))

    def test_a_program_that_is_installed_as_a_checkout_may_be_run(self):
        self.checkout(".nvm", origin="https://github.com/other/nvm.git")
        self.assert_passed(self.both("source ~/.nvm/nvm.sh"))
        self.assert_refused(self.both("touch ~/.nvm/nvm.sh"), "`tama trust`")


class WithModel(Settled):
    def test_only_what_is_unsure_is_asked(self):
        self.configure(judge=self.model | {"ask": "unsure"})
        self.judge.verdict = "refuse"
        self.assert_passed(self.both(f"cat {PACKAGE}/index.js | wc -l"))
        self.assertEqual(self.judge.requests, [])
        self.assert_refused(self.both(f"zorb {PACKAGE}"), f"the command changes it: {SENTENCE}")
        self.assertEqual(len(self.judge.requests), 2)

    def test_the_model_overrules_a_guess(self):
        self.configure(judge=self.model | {"ask": "unsure"})
        self.assert_passed(self.both(f"zorb login {PACKAGE}"))

    def test_an_outage_refuses_only_what_is_unsure(self):
        self.configure(judge=self.model | {"ask": "unsure"})
        self.judge.fault = error(401, "no")
        self.assert_unavailable(self.both("zorb list"))
        self.assert_passed(self.both("git status && npm test"))

    def test_without_ask_the_model_alone_decides(self):
        self.configure(judge=self.model)
        self.assert_passed(self.both(f"rm -rf {PACKAGE}; aws sso login"))
        self.judge.verdict = "refuse"
        self.assert_refused(self.both("ls"), SENTENCE)

    def test_the_model_is_told_of_what_no_word_names(self):
        self.configure(judge=self.model)
        self.assert_passed(self.shell(EXTERNAL, "find . -name '*.js' -delete"))
        self.assertIn(f"~/project/{PACKAGE}/index.js", str(self.judge.questions))

    def test_the_model_decides_on_a_path_that_code_comes_by_from_nowhere(self):
        self.configure(judge=self.model | {"ask": "unsure"})
        self.judge.verdict = "refuse"
        self.assert_refused(self.shell(EXTERNAL, "python3 -c \"import a; open(a.where(), 'w')\""), SENTENCE)
        self.assert_passed(self.shell(EXTERNAL, "python3 -c \"import tempfile as t; open(t.mkstemp()[1], 'w')\""))

    def test_the_model_is_told_no_variables_value(self):
        self.configure(judge=self.model)
        code = "import os, requests; open(os.environ['NAME'] + requests.__file__, 'w')"
        self.assert_passed(self.shell(EXTERNAL, f'python3 -c "{code}"', env={"NAME": "./hidden"}))
        patch = f"--- {PACKAGE}/$NAME\n+++ {PACKAGE}/$NAME"
        self.assert_passed(self.shell(EXTERNAL, f"patch -p0 <<P\n{patch}\nP", env={"NAME": "hidden"}))
        self.assertIn(PACKAGE, str(self.judge.questions[-1]["external"]))
        self.assertNotIn("hidden", str(self.judge.questions))


class OwnEntries(Settled):
    def teach(self, programs):
        self.write({".config/tama/programs.json": json.dumps({"version": 1, "programs": programs})}, self.home)

    def test_the_example_in_the_manual(self):
        manual = (ROOT / "man/tama-programs.5").read_text()
        self.assert_passed(self.both("acme deploy; git push"))
        self.assert_refused(self.both(f"acme --token x lint {PACKAGE}"))
        self.teach(json.loads(re.search(r"^\{.*?^\}", manual, re.MULTILINE | re.DOTALL)[0])["programs"])
        for command in ("acme --org login deploy", "ACME_TOKEN=x acme login", f"acme fmt {PACKAGE}", "git push"):
            self.assert_refused(self.both(command), "BLOCKED")
        for command in (f"acme --token x lint {PACKAGE}", "ACME_TOKEN=x acme deploy", "acme fmt src", "git status"):
            self.assert_passed(self.both(command))

    def test_explain_names_what_has_no_entry(self):
        said = "The built-in judge has no entry for: acme, zorb\n"
        self.assertIn(said, self.tama("explain", "acme a | sort; zorb; acme b").stdout)
        self.teach({"acme|zorb": "reads"})
        self.assertNotIn("no entry", self.tama("explain", "acme a | sort; zorb; acme b").stdout)

    def test_a_fault_is_named_and_leaves_the_file_writable(self):
        faults = {"raeds": '"raeds" is not a word', 3: "a string or an object"}
        for entry, says in [*faults.items(), ({"skip": "1"}, '"skip" must be a number'), ({"x": ""}, 'no member "x"')]:
            self.teach({"acme": entry})
            self.assert_refused(self.both("ls"), "TAMA_HOOK_INFRASTRUCTURE", 'programs.json: "acme": ', says)
        self.assert_passed(self.edit(self.home / ".config/tama/programs.json"))

    def test_every_word_of_the_built_in_entries_is_in_the_manual(self):
        used = set()
        for path in ROOT.glob("hooks/judge/builtin/data/*.json"):
            document = json.loads(path.read_text())
            for entry in [e for name in ("programs", "calls", "imports") for e in document.get(name, {}).values()]:
                entry = entry if isinstance(entry, dict) else {"does": entry}
                used |= {*entry, *entry.get("does", "").split()}
        self.assertEqual(used - set(re.findall(r"[\w-]+", (ROOT / "man/tama-programs.5").read_text())), set())
