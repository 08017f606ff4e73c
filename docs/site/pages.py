"""MkDocs hooks that lay the site out as the repository is, so that one link works in both.

MkDocs would take only docs/. Here the README, the changelog and each example are pages too.
"""

import html
import json
import logging
import re
from pathlib import Path

from mkdocs.structure.files import File, Files

ROOT = Path(__file__).parents[2]
LESSON = "examples/lesson.ipynb"

log = logging.getLogger("mkdocs.hooks")


class Example(File):
    """A script or a notebook, which `on_page_markdown` turns into a page."""

    def is_documentation_page(self):
        return True


def example_paths():
    found = [*ROOT.glob("examples/*.ipynb"), *sorted(ROOT.glob("examples/*.py"))]
    return [f"examples/{path.name}" for path in found]


def on_config(config):
    section = next(item["Examples"] for item in config.nav if "Examples" in item)
    section[:] = [{Path(path).name: path} for path in example_paths() if path != LESSON]


def on_files(files, config):
    def from_root(path, kind=File):
        return kind(path, str(ROOT), config.site_dir, config.use_directory_urls)

    site = [from_root("README.md"), from_root("CHANGELOG.md")]
    for file in files:
        if file.src_dir != config.docs_dir:  # it belongs to the theme
            site.append(file)
        elif file.inclusion.is_included():
            site.append(from_root(f"docs/{file.src_uri}"))
    for path in example_paths():
        site.append(from_root(path, Example))
        site.append(File.generated(config, f"downloads/{path}", abs_src_path=str(ROOT / path)))
    return Files(site)


def on_page_markdown(markdown, page, **_):
    if not isinstance(page.file, Example):
        # In a table, GitHub needs a bar in code to be escaped, and MkDocs would show the backslash.
        return re.sub(r"(?m)^\|.*", lambda row: row[0].replace(r"\|", "|"), markdown)
    path = page.file.src_uri
    download = f"[Download `{path}`](../downloads/{path}){{download}}"
    if path.endswith(".py"):
        return f"# {Path(path).name}\n\n{download}\n\n{fenced(markdown)}"
    title, rest = "\n\n".join(notebook_parts(json.loads(markdown))).split("\n", 1)
    return f"{title}\n\n{download}\n{rest}"


def fenced(code):
    return f"````python\n{code}\n````"


def notebook_parts(notebook):
    """Yield the Markdown for each cell, and for each output that is stored with it."""
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        yield fenced(source) if cell["cell_type"] == "code" else source
        for output in cell.get("outputs", []):
            forms = output.get("data") or {"text/plain": output["text"]}
            if "text/html" in forms:
                shown = "".join(forms["text/html"])
            else:
                shown = f"<pre>{html.escape(''.join(forms['text/plain']))}</pre>"
            yield f'<div class="output">{shown}</div>'


def on_post_build(config):
    """Warn of each public name that the reference leaves out."""
    documented = config.plugins["mkdocstrings"].handlers.inventory
    for line in (ROOT / "tests/public-names.txt").read_text("utf-8").splitlines():
        name = line.split()[0].partition("(")[0]
        is_internal = name.startswith("ttt.backends.chosen.")
        if name.startswith("ttt.") and not is_internal and name not in documented:
            log.warning(f"{name} is public, but no page in docs/reference/ shows it")
