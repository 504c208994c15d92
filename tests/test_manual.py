"""The manual's links lead somewhere, and the Help window can follow them offline."""

import re
from pathlib import Path

import pytest
from qgis.PyQt.QtCore import QUrl
from qgis.PyQt.QtGui import QTextDocument

from urban_fabric.ui.manual import Manual

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def links_in(page):
    found = re.findall(r'\]\(([^)]+)\)|src="([^"]+)"', page.read_text(encoding="utf-8"))
    return [link for link in map("".join, found) if "://" not in link]


def anchors_in(page):
    titles = re.findall(r"^#+ (.+)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_has_its_target(page):
    for link in links_in(page):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.is_file(), link
        assert not anchor or anchor in anchors_in(target), link


def test_the_contents_list_every_page():
    listed = set(links_in(ROOT / "docs" / "README.md"))
    assert {page.name for page in PAGES} - listed == {"README.md"}


def test_help_shows_the_tutorial_with_its_pictures_fitted():
    manual = Manual(None)
    manual.show()
    assert "Preparing data" in manual.pages.toPlainText()
    manual.pages.setSource(QUrl("tutorial.md"))
    assert "Prune the tree" in manual.pages.toPlainText()
    kind = QTextDocument.ResourceType.ImageResource
    picture = manual.pages.loadResource(kind, QUrl("pictures/screenshot.png"))
    assert 0 < picture.width() < manual.pages.width()
    manual.close()
