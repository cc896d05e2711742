"""The pages' links and paths lead somewhere, and the step for CI works."""

import re
import textwrap

import pytest
from cli.examples import fenced
from cli.shell import ROOT

README = ROOT / "README.md"
DOCS = sorted(ROOT.glob("docs/*.md"))
PAGES = [README, *DOCS, *sorted(ROOT.glob("tests/*/README.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.S | re.M)


def links(page):
    return re.findall(r"\]\((?!https?:)(.*?)\)", re.sub("`.*?`", "", prose(page)))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_paths_lead_somewhere(page):
    assert [link for link in links(page) if not leads_somewhere(page, link)] == []
    paths = re.findall(r"`((?:src|cuda|scripts|tests|docs|man)/[\w./*-]*)", prose(page))
    assert [path for path in paths if not any(ROOT.glob(path.rstrip("/")))] == []


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in DOCS} <= set(links(README))


@pytest.mark.parametrize(("factor", "status"), [(1.000001, 0), (1.001, 1)])
def test_the_step_for_ci(shell, factor, status):
    (step,) = fenced(ROOT / "docs" / "golden.md", "yaml")
    model = f"tensq 'f32(arange(50)) * {factor}' -o $2/logits.npy"
    (shell.folder / "model").write_text(model)
    shell.output("chmod +x model; mkdir -p out tests/golden")
    shell.output("tensq 'f32(arange(50))' -o tests/golden/logits.npy")
    assert shell.run(textwrap.dedent(step.split("run: |\n")[1])).status == status
    assert "report.xml" in shell.files()
    assert status == 0 or "where.png" in shell.files()
