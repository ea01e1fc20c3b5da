"""Runs the formatters and linters for ./dev lint and ./dev format."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RUFF = str(ROOT / ".deps/venv/bin/ruff")


def git_files(*arguments: str) -> list[str]:
    names = subprocess.check_output(["git", *arguments], text=True).splitlines()
    return [name for name in names if Path(name).exists()]


def passes(*command: str) -> bool:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def tidy_commands(folders: set[Path]) -> list[list[str]]:
    """One translation unit a folder: clang-tidy spends its time in Qt's headers, not in ours."""
    entries = defaultdict(list)
    for entry in json.loads((ROOT / "build/compile_commands.json").read_text()):
        folder = Path(entry["file"]).parent.relative_to(ROOT)
        if folder in folders:
            entries[folder].append(entry)
    # The build gives these to every file, precompiled.
    headers = re.findall(r"<[a-z_/.]+>", (ROOT / "cmake/Toolchain.cmake").read_text())
    common = "".join(f"#include {header}\n" for header in headers)
    commands = []
    for folder, members in entries.items():
        unit = ROOT / "build/lint" / ("-".join(folder.parts) + ".cpp")
        unit.parent.mkdir(exist_ok=True)
        unit.write_text(common + "".join(f'#include "{member["file"]}"\n' for member in members))
        flags = {}
        for member in members:
            words = shlex.split(member["command"].replace("-isystem ", "-isystem"))
            flags |= dict.fromkeys(w for w in words if w.startswith(("-D", "-I", "-isystem", "-std", "-fPI")))
        commands.append(["clang-tidy-19", "--quiet", str(unit), "--", "-Wall", *flags])
    return commands


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("action", choices=["lint", "format"])
    parser.add_argument("--changed", action="store_true", help="only what differs from HEAD")
    options = parser.parse_args()

    files = git_files("diff", "--name-only", "HEAD") if options.changed else git_files("ls-files")
    files += git_files("ls-files", "--others", "--exclude-standard")
    sources = [name for name in files if name.endswith((".cpp", ".h"))]
    formatting = options.action == "format"

    commands = [[RUFF, "format", "-q", *([] if formatting else ["--diff"])]]
    if sources:
        commands.append(["clang-format-19", *(["-i"] if formatting else ["-n", "-Werror"]), *sources])
    if not formatting:
        # The tests include their moc files, which must exist to be parsed.
        if not passes("cmake", "--build", "build", "--target", "tidemark-tests_autogen"):
            return 1
        commands += [[RUFF, "check"], ["shellcheck", "-x", "dev", ".ci/run", *git_files("ls-files", "*.sh")]]
        commands += tidy_commands({Path(name).parent for name in sources})
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failed = list(pool.map(lambda command: passes(*command), commands)).count(False)
    print(f"{options.action}: {len(commands) - failed} of {len(commands)} steps clean")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
