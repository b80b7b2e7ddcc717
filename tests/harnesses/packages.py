"""The npm packages behind each real harness and hook manager, installed when first needed."""

import functools
import json
import os
import re
import subprocess
from pathlib import Path

from journeys.support import TAMA

PINNED = {
    "claude": {"@anthropic-ai/claude-code": "2.1.358"},
    "codex": {"@openai/codex": "0.177.3"},
    "omp": {"@oh-my-pi/pi-coding-agent": "18.2.3", "bun": "1.5.0"},
    "gemini": {"@google/gemini-cli": "0.72.0"},
    "opencode": {"opencode-ai": "1.19.5"},
    "copilot": {"@github/copilot": "1.0.102"},
    "grok": {"@xai-official/grok": "1.0.41"},
    "husky": {"husky": "9.1.7"},
    "lefthook": {"lefthook": "2.3.3"},
}
NEWEST = bool(os.environ.get("NEWEST"))


def npm(*args):
    return subprocess.run(["npm", *args], capture_output=True, text=True)


def number(version):
    return [int(part) for part in version.split(".")]


def releases(package, oldest):
    """Newest first, down to `oldest`."""
    versions = json.loads(npm("view", package, "versions", "--json").stdout)
    stable = [version for version in versions if re.fullmatch(r"\d+\.\d+\.\d+", version)]
    return sorted({oldest, *(v for v in stable if number(v) > number(oldest))}, key=number, reverse=True)


def install(prefix, package, versions):
    """The first of those versions whose dependencies the registry has."""
    for version in versions:
        release = f"{package}@{version}"
        done = npm("install", "--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund", "-E", release)
        if done.returncode == 0:
            print(f"installed {release}", flush=True)
            return
        missing = re.search(r"No matching version found for (\S+)\.", done.stderr)
        if not missing:
            break
        print(f"NOT TESTED: {release}, as the registry lacks {missing[1]}", flush=True)
    raise RuntimeError(f"cannot install {package}:\n{done.stderr}")


@functools.cache
def prefix_with(name):
    """The folder whose node_modules holds that program. Its install scripts are never run."""
    default = TAMA.parents[1] / ("harnesses-newest" if NEWEST else "harnesses")
    prefix = Path(os.environ.get("TAMA_HARNESSES", default))
    for package, pinned in PINNED[name].items():
        if NEWEST or not (prefix / "node_modules" / package).is_dir():
            install(prefix, package, releases(package, pinned) if NEWEST else [pinned])
    return prefix
