"""The npm packages behind each real harness and hook manager, installed when first needed."""

import functools
import os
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


@functools.cache
def prefix_with(name):
    """The folder whose node_modules holds that program. Its install scripts are never run."""
    default = TAMA.parents[1] / ("harnesses-newest" if NEWEST else "harnesses")
    prefix = Path(os.environ.get("TAMA_HARNESSES", default))
    if NEWEST or not all((prefix / "node_modules" / package).is_dir() for package in PINNED[name]):
        install = ["npm", "install", "--prefix", str(prefix), "--ignore-scripts", "--no-audit", "--no-fund", "-E"]
        install += [f"{package}@{'latest' if NEWEST else version}" for package, version in PINNED[name].items()]
        print(*install, flush=True)
        subprocess.run(install, check=True)
    return prefix
