"""Every command in the README and the docs works as it is written."""

import os
import re
import shutil
import subprocess

import pytest
from conftest import BUILT, ROOT

BLOCK = re.compile(r"^```(?:sh|bash|console)\b(.*?)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

# These are what runs this test, or take minutes. Only that they exist is checked.
LONG_TARGETS = r"test|test-\w+|lint|peers|golden|bench[\w-]*|fuzz[\w-]*|gpu|pass-costs|ulp-table"


def blocks_of(page):
    return [(found[1].split(), found[2]) for found in BLOCK.finditer(page.read_text())]


@pytest.fixture
def checkout(tmp_path):
    """A folder that looks like the checkout, so that what a command writes does not land in it."""
    for entry in ROOT.iterdir():
        if entry.name == "kernels":
            shutil.copytree(entry, tmp_path / entry.name)
        elif entry.name not in ("my-labs", ".git"):
            (tmp_path / entry.name).symlink_to(entry)
    return tmp_path


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks_of(page)], ids=lambda page: page.stem
)
def test_the_commands_of_a_page(page, checkout):
    environment = {**os.environ, "PATH": f"{BUILT}{os.pathsep}{os.environ['PATH']}"}
    for marks, text in blocks_of(page):
        script = re.sub(rf"^make ({LONG_TARGETS})\b", r"make --dry-run \1", text, flags=re.M)
        # The program is built already, and `cargo run` in a folder of links would build it again.
        script = re.sub(r"^cargo run (--release )?-- ", "warpcc ", script, flags=re.M)
        finished = subprocess.run(
            ["bash", "-e", "-c", script],
            cwd=checkout,
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )
        report = f"{text}\n{finished.stdout}\n{finished.stderr}"
        assert (finished.returncode != 0) == ("fails" in marks), report
        if text.startswith("make grade"):
            assert "NOT YET" in finished.stdout, report
