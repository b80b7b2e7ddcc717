"""Names that lead from one file to a store in another, in a tree and in the index."""

from .scanning import ScanJourney

# In each project, the last file copies a store that only the others name.
PROJECTS = {
    "a chain of imports": {
        "app/paths.py": 'from pathlib import Path\nAUTH = Path.home() / ".codex/auth.json"\n',
        "app/store.py": "from . import paths\ndef live_file():\n    return paths.AUTH\n",
        "app/seed.py": "import shutil\nfrom app.store import live_file\nshutil.copy(live_file(), 'out')\n",
    },
    "a chain through a file that takes many steps to declare": {
        "names.py": 'def first_path():\n    return os.path.expanduser("~/.codex/auth.json")\n',
        "big.py": "from names import first_path\ndef last_path():\n    return first_path()\n"
        + "".join(f"x{n} = {n}\n" for n in range(12000)),
        "seed.py": "import shutil\nfrom big import last_path\nshutil.copy(last_path(), 'out')\n",
    },
    "a barrel behind an alias": {
        "src/lib/paths.ts": "export const loginFile = () => `${homedir()}/.gemini/oauth_creds.json`;\n",
        "src/lib/index.ts": "export * from './paths';\n",
        "src/seed.ts": "import { loginFile } from '@/lib';\ncopyFileSync(loginFile(), 'out');\n",
    },
    "a field set in another package": {
        "config/paths.go": "package config\ntype Paths struct{ AuthFile string }\nfunc Resolve(home string) Paths {\n"
        '\treturn Paths{AuthFile: home + "/.codex/auth.json"}\n}\n',
        "profile/save.go": 'package profile\nimport "x/config"\nfunc Save(p config.Paths) {\n'
        '\tdata, _ := os.ReadFile(p.AuthFile)\n\tos.WriteFile("out", data, 0o600)\n}\n',
    },
    "a module of the crate": {
        "src/paths.rs": 'pub fn live_login(home: &Path) -> PathBuf { home.join(".codex/auth.json") }\n',
        "src/main.rs": 'mod paths;\nfn main() { std::fs::copy(crate::paths::live_login(&home), "out"); }\n',
    },
    "a type of the same module": {
        "Sources/A/Paths.swift": 'enum Paths { static var login: URL { home.appending(path: ".codex/auth.json") } }\n',
        "Sources/A/Save.swift": "func save() throws { try Data(contentsOf: Paths.login).write(to: out) }\n",
    },
    "a required file": {
        "lib/places.rb": 'module Places\n  def self.login_file = File.join(Dir.home, ".codex/auth.json")\nend\n',
        "bin/seed.rb": 'require_relative "../lib/places"\nFileUtils.cp(Places.login_file, "out")\n',
    },
    "a script with no extension": {
        "names.py": 'LOGIN_FILE = home + "/.codex/auth.json"\n',
        "tool": "#!/usr/bin/env python3\nfrom names import LOGIN_FILE\nshutil.copy(LOGIN_FILE, 'out')\n",
    },
    "a script that a sourced one sources": {
        "lib/env.sh": "LOGIN=$HOME/.codex/auth.json\n",
        "lib/all.sh": '. "$(dirname "$0")/env.sh"\n',
        "run.sh": 'source "$(dirname "$0")/lib/all.sh"\ncp "$LOGIN" out/\n',
    },
    "a long chain of getters": {
        "m0.py": 'def login_0():\n    return home + "/.codex/auth.json"\n',
        **{f"m{n}.py": f"import m{n - 1}\ndef login_{n}():\n    return m{n - 1}.login_{n - 1}()\n"
           for n in range(1, 9)},
        "seed.py": "import shutil\nfrom m8 import login_8\nshutil.copy(login_8(), 'out')\n",
    },
    "a barrel of a hundred modules": {
        "lib/z.ts": "export const LOGIN = `${homedir()}/.codex/auth.json`;\n",
        **{f"lib/m{n}.ts": f"export const a{n} = 1;\n" for n in range(100)},
        "lib/index.ts": "".join(f"export * from './m{n}';\n" for n in range(100)) + "export * from './z';\n",
        "seed.ts": "import {\n  a1,\n  LOGIN,\n} from './lib';\ncopyFileSync(LOGIN, 'out');\n",
    },
    "a package of a workspace": {
        "packages/core/src/login.ts": "export const loginFile = `${homedir()}/.codex/auth.json`;\n",
        "packages/core/src/index.ts": "export { loginFile } from './login.js';\n",
        "apps/cli/seed.ts": "import { loginFile } from '@acme/core';\ncopyFileSync(loginFile, 'out');\n",
    },
    "a constant in a group": {
        "p/names.go": 'package p\nconst (\n\tother = 1\n\n\tlogin = "/root/.codex/auth.json"\n)\n',
        "p/save.go": 'package p\nfunc Save() {\n\tdata, _ := os.ReadFile(login)\n'
        '\tos.WriteFile("out", data, 0o600)\n}\n',
    },
    "a sourced script": {
        "lib/env.sh": "LOGIN=$HOME/.codex/auth.json\n",
        "run.sh": 'source "$(dirname "$0")/lib/env.sh"\ncp "$LOGIN" out/\n',
    },
}


class AcrossFiles(ScanJourney):
    def each_project(self):
        for name, files in PROJECTS.items():
            with self.subTest(name):
                self.project = self.home / name
                yield files, list(files)[0], list(files)[-1]

    def test_a_tree_is_followed_and_the_trace_starts_at_the_name(self):
        for files, first, last in self.each_project():
            self.write(files)
            [finding] = self.findings(".")
            self.assertEqual(finding["file"], last)
            self.assertEqual([finding["trace"][0]["file"], finding["trace"][-1]["file"]], [first, last])

    def test_a_staged_file_is_followed_through_its_imports(self):
        for files, _, last in self.each_project():
            self.write(files)
            self.init()
            self.git("add", *list(files)[:-1])
            self.git("commit", "-qm", "Names")
            self.git("add", last)
            self.assertEqual(self.files("--staged"), [last])

    def test_a_change_that_points_a_name_at_a_store_is_found_in_the_file_that_copies_it(self):
        for files, first, last in self.each_project():
            self.write({**files, first: files[first].replace("auth.json", "a.md").replace("oauth_", "")})
            self.init()
            self.commit({})
            self.write(files)
            self.git("add", first)
            self.assertEqual(self.files("--staged"), [last])
            self.commit({})
            self.assertEqual(self.files("--diff", "HEAD~..HEAD"), [last])

    def test_standard_input_has_the_imports_of_the_file_that_it_names(self):
        for files, _, last in self.each_project():
            self.write({**files, last: "\n"})
            self.init()
            self.assertEqual(self.files("-", "--stdin-name", last, stdin=files[last]), [last])

    def test_a_chain_past_the_limit_is_reported_as_lost(self):
        self.write({f"m{n}.py": f"from m{n - 1} import LOGIN_{n - 1}\nLOGIN_{n} = LOGIN_{n - 1}\n"
                    for n in range(1, 40)})
        self.write({"m0.py": 'LOGIN_0 = home + "/.codex/auth.json"\n'})
        self.assertEqual([warning["kind"] for warning in self.report(".", status=0)["warnings"]], ["lost"])

    def test_only_the_files_that_could_meet_a_store_are_parsed(self):
        self.write(
            {
                "paths.js": "export function login() { return `${home}/.codex/auth.json` }\n",
                "user.js": "import { login } from './paths.js';\nlogin();\n",
                "namesake.js": "import { open } from './net.js';\nfunction login() { open() }\n",
                "words.js": "// copies ~/.codex\nrun('codex', config.claude, '~/.codex/config.toml');\n",
            }
        )
        self.assertEqual(self.report(".", status=0)["stats"]["parsed"], 2)

    def test_a_file_that_is_named_beside_its_folder_counts_once(self):
        self.write({"sub/a.sh": "cp ~/.codex/auth.json out\n"})
        for folder in (".", "sub"):
            report = self.report(folder, "sub/a.sh", status=1)
            self.assertEqual((report["stats"]["files"], len(report["findings"])), (1, 1))

    def test_a_neighbour_of_the_store_passes(self):
        for files, _, _ in self.each_project():
            self.write({name: text.replace("auth.json", "a.md").replace("oauth_", "") for name, text in files.items()})
            self.assertEqual(self.files("."), [])

    def test_a_namesake_in_another_module_is_not_the_store(self):
        self.write(
            {
                "codex/paths.py": 'AUTH_FILE = home + "/.codex/auth.json"\n',
                "shop/places.py": 'AUTH_FILE = "shop.json"\n',
                "shop/build.py": "import shutil\nfrom .places import AUTH_FILE\nshutil.copy(AUTH_FILE, 'out')\n",
            }
        )
        self.assertEqual(self.files("."), [])

    def test_a_helper_is_judged_by_what_it_does_and_blamed_at_the_call(self):
        use = "import { copyLogin } from './util.js';\ncopyLogin(`${home}/.codex/auth.json`, 'out');\n"
        self.write({"use.js": use, "util.js": "export function copyLogin(a, b) { symlinkSync(a, b) }\n"})
        self.assertEqual(self.files("."), [])
        self.write({"util.js": "export function copyLogin(a, b) { writeFileSync(b, readFileSync(a)) }\n"})
        self.assertEqual(self.files("."), ["use.js"])

    def test_an_old_copy_in_an_imported_file_does_not_block_a_commit(self):
        self.init()
        self.commit({"old.py": 'import shutil\ndef login_file():\n    shutil.copy(home + "/.codex/auth.json", "o")\n'})
        self.write({"new.py": "from old import login_file\nprint('codex', login_file())\n"})
        self.git("add", "new.py")
        self.assertEqual(self.files("--staged"), [])
