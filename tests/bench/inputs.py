"""What the benchmark reads: Debian's sources, and generated trees and repositories."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from measure import ROOT, Bench, Command

DEBIAN_PACKAGES = ["golang-1.19-src", "rust-src", "libpython3.11-testsuite", "libruby3.1", "node-typescript"]

# For each language: a function that does nothing of note, and one whose VERB is given a store.
LANGUAGES = {
    "py": ("def f_N(a):\n    return [b + N for b in a if b]\n",
           'def seed():\n    s = os.path.expanduser("~/.codex/auth.json")\n    VERB(s, "out")\n',
           "shutil.copy", "os.symlink"),
    "js": ("function f_N(a) {\n  return a.filter(Boolean).map((b) => b + N);\n}\n",
           'function seed() {\n  const s = path.join(os.homedir(), ".codex", "auth.json");\n  VERB(s, "out");\n}\n',
           "fs.copyFileSync", "fs.symlinkSync"),
    "ts": ("export function f_N(a: number[]): number[] {\n  return a.map((b) => b + N);\n}\n",
           'function seed(): void {\n  const s: string = `${homedir()}/.codex/auth.json`;\n  VERB(s, "out");\n}\n',
           "fs.copyFileSync", "fs.symlinkSync"),
    "go": ("func f_N(a []int) int {\n\treturn len(a) + N\n}\n",
           'func seed(home string) {\n\ts := filepath.Join(home, ".codex", "auth.json")\n\tVERB\n}\n',
           'b, _ := os.ReadFile(s); os.WriteFile("out", b, 0600)', 'os.Symlink(s, "out")'),
    "rs": ("fn f_N(a: &[u32]) -> u32 {\n    a.iter().sum::<u32>() + N\n}\n",
           'fn seed(home: &Path) {\n    let s = home.join(".codex/auth.json");\n    VERB(&s, "out").unwrap();\n}\n',
           "fs::copy", "std::os::unix::fs::symlink"),
    "swift": ("func f_N(_ a: [Int]) -> Int {\n    return a.count + N\n}\n",
              'func seed() throws {\n    let s = NSHomeDirectory() + "/.codex/auth.json"\n    try VERB\n}\n',
              'FileManager.default.copyItem(atPath: s, toPath: "out")',
              'FileManager.default.createSymbolicLink(atPath: "out", withDestinationPath: s)'),
    "rb": ("def f_N(a)\n  a.map { |b| b + N }\nend\n",
           'def seed\n  s = File.join(Dir.home, ".codex", "auth.json")\n  VERB(s, "out")\nend\n',
           "FileUtils.cp", "File.symlink"),
    "sh": ('f_N() {\n  echo "$1" N | sort\n}\n', 'seed() {\n  s=~/.codex/auth.json\n  VERB "$s" out\n}\n',
           "cp", "ln -s"),
}


def source(extension: str, functions: int, store: str = "", first: int = 0) -> str:
    """A file of that many functions; then, if `store` is "copy" or "link", one that does so."""
    filler, seed, copy, link = LANGUAGES[extension]
    text = "".join(filler.replace("N", str(first + number)) for number in range(functions))
    return text + (seed.replace("VERB", copy if store == "copy" else link) if store else "")


def write_tree(root: Path, files: Iterable[tuple[str, str]]) -> Path:
    for name, text in files:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def generated_files(count: int, functions: int, store: str = "") -> Iterable[tuple[str, str]]:
    extensions = list(LANGUAGES)
    for number in range(count):
        extension = extensions[number % len(extensions)]
        yield f"d{number // 50}/m{number}.{extension}", source(extension, functions, store, number)


def repository(bench: Bench, name: str, commits: Iterable[Iterable[tuple[str, str]]]) -> Path:
    """Packed as a clone is, with its index at the last commit."""
    root, stream = bench.home / name, bench.home / "import"
    with stream.open("w") as out:
        for number, files in enumerate(commits):
            out.write(f"commit refs/heads/main\ncommitter dev <dev@example.com> {10**9 + number} +0000\ndata 1\n.\n")
            out.writelines(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files)
    bench.output(Command(["git", "init", "-qb", "main", root]))
    bench.output(Command(["git", "fast-import", "--quiet"], cwd=root, stdin=stream))
    bench.output(Command(["git", "repack", "-adfq"], cwd=root))
    bench.output(Command(["git", "read-tree", "main"], cwd=root))
    return root


def history(bench: Bench, commits: int) -> Path:
    """Each commit changes one function in each of three files, of about 10 KB; one file in 20 links a store."""
    extensions = list(LANGUAGES)

    def change(number: int) -> tuple[str, str]:
        file = number * 7 % 300
        extension = extensions[file % len(extensions)]
        unchanged = source(extension, 200, "" if file % 20 else "link", file)
        return f"d{file // 30}/m{file}.{extension}", unchanged + source(extension, 1, first=10**6 + number)

    return repository(bench, f"history-{commits}", ([change(3 * n + k) for k in range(3)] for n in range(commits)))


def tool_call(bench: Bench, name: str, tool: str, given: dict[str, object], cwd: Path) -> Path:
    call = {"hook_event_name": "PreToolUse", "cwd": str(cwd), "tool_name": tool, "tool_input": given}
    return write_tree(bench.home, [(f"{name}.json", json.dumps(call))]) / f"{name}.json"


def payload(bench: Bench, name: str, command: str, cwd: Path) -> Path:
    return tool_call(bench, name, "Bash", {"command": command}, cwd)


def store_names() -> list[str]:
    stores = json.loads((ROOT / "stores.json").read_text())["stores"]
    return sorted({name for store in stores for path in store["paths"] if "*" not in (name := Path(path).name)})


def debian_tree(bench: Bench) -> Path:
    if "DEBIAN_TREE" in os.environ:
        return Path(os.environ["DEBIAN_TREE"]).resolve()
    tree = bench.build / "bench/debian"
    if tree.is_dir():
        return tree
    with tempfile.TemporaryDirectory(dir=tree.parent) as scratch:
        download = ["apt-get", "download", "-qq", *DEBIAN_PACKAGES]
        print("  running:", *download, flush=True)
        if not shutil.which("apt-get") or subprocess.run(download, cwd=scratch).returncode:
            sys.exit("bench: cannot download Debian 12's packages; unpack them elsewhere, and set DEBIAN_TREE")
        for package in Path(scratch).glob("*.deb"):
            subprocess.run(["dpkg", "-x", package, "tree"], cwd=scratch, check=True)
        Path(scratch, "tree").rename(tree)
    return tree


def yardstick(bench: Bench, package: str, program: str, variable: str, oldest: int) -> tuple[str, str]:
    """A program's path and version: the one that the variable names, on PATH, or installed into the build."""
    prefix = bench.build / "bench" / package
    for candidate in (os.environ.get(variable, program), str(prefix / "bin" / program)):
        path = shutil.which(candidate)
        version = path and re.match(rf"{package} (\d+)\S*", bench.output(Command([path, "--version"])))
        if path and version and int(version[1]) >= oldest:
            return path, version[0]
    if prefix.exists() or not shutil.which("micromamba"):
        sys.exit(f"bench: needs {package}>={oldest}: put it on PATH, set {variable} to it, or install micromamba")
    install = ["micromamba", "create", "-qy", "-p", str(prefix), "-c", "conda-forge", f"{package}>={oldest}"]
    print("  running:", *install, flush=True)
    subprocess.run(install, check=True)
    return yardstick(bench, package, program, variable, oldest)


def ripgrep(bench: Bench) -> tuple[str, str]:
    return yardstick(bench, "ripgrep", "rg", "RG", 14)


def ast_grep(bench: Bench) -> tuple[str, str]:
    return yardstick(bench, "ast-grep", "ast-grep", "AST_GREP", 0)
