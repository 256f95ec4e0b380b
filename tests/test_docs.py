"""Runs the examples in the docs, page by page, in a scratch folder with a copy of examples/.

- A `console` block holds `$ command` lines, each followed by text that its output must contain, in
  that order. `...` stands for anything, and a closing `# exits N` gives the exit status.
- A `python` block is executed.
- A block whose info string has `title=NAME` is written to that file.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from needs import require

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)(?: title=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def run(command, folder, status=0):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "COLUMNS": "100", "GITHUB_STEP_SUMMARY": ""}
    done = subprocess.run(
        command,
        shell=isinstance(command, str),
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=240,
        check=False,
    )
    assert done.returncode == status, f"{command}\n{done.stdout}"
    return done.stdout


def check_session(text, folder):
    for part in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, _, shown = part.replace("\\\n", "").partition("\n")
        status = re.search(r"# exits (\d+)$", command)
        output = run(command, folder, int(status[1]) if status else 0)
        rest = " ".join(output.split())
        for piece in re.split(r"\n|\.\.\.", shown):
            if wanted := " ".join(piece.split()):
                assert wanted in rest, f"{command}\n{output}"
                rest = rest.partition(wanted)[2]


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(kind in ("console", "python") for kind, _, _ in blocks(page))],
    ids=lambda page: page.name,
)
def test_examples_run_as_shown(page, tmp_path):
    if re.search(r"^\$ .*(node|javascript)", page.read_text(encoding="utf-8"), re.MULTILINE):
        require(shutil.which("node"), "install Node.js")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for kind, title, text in blocks(page):
        if title:
            (tmp_path / title).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / title).write_text(text, encoding="utf-8")
        elif kind == "console":
            check_session(text, tmp_path)
        elif kind == "python":
            run([sys.executable, "-c", text], tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
