"""The manual's examples. Its curses programs run in ``tui/test_hosts.py``."""

import doctest
import re
import shlex
import subprocess
import sys

import pytest
from processes import ROOT, environment

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    found = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    return [re.sub(r"(?<=\n)\n", "<BLANKLINE>\n", block) for block in found]


def each_page_with(language):
    pages = [
        pytest.param(page, marks=[pytest.mark.rl] * (page.stem == "training"))
        for page in PAGES
        if blocks(page, language)
    ]
    assert pages
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@each_page_with("pycon")
def test_python_sessions(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(session, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert attempted
    assert not failed


@pytest.mark.posix
@each_page_with("console")
def test_shell_sessions(page, tmp_path):
    prelude = f'ttt() {{ {shlex.quote(sys.executable)} -m ttt "$@"; }}; exec 2>&1; '
    for exchange in re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]:
        command, expected = exchange.split("\n", 1)
        said = subprocess.run(
            prelude + command,
            shell=True,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            cwd=tmp_path,
            env=environment(PYTHONUNBUFFERED="1"),
            timeout=60,
        ).stdout
        assert doctest.OutputChecker().check_output(expected, said, doctest.ELLIPSIS), said


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
