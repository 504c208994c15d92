import re
import shutil
import subprocess
from xml.etree import ElementTree
from zipfile import ZIP_STORED, ZipFile

import pytest
from qgis.PyQt.QtGui import QImage

from support.printed import commented, logo, pdf_pages, poppler, renamed, reported
from support.studies import strips, study_of
from urban_fabric.ui.report.document import export_report

TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
LINK = "{http://www.w3.org/1999/xlink}href"
NAME = "<b>Fields & {farms}"


def plain(text):
    return " ".join(text.replace("■", "").split())


def texts(root, tag):
    """Give the words of each element, without the titles of its pictures."""
    own = (e for e in root.iter(TEXT + tag) if not any("frame" in part.tag for part in e))
    return [plain("".join(element.itertext())) for element in own]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("odt")
    study = study_of(strips(*["C9>C3>C3"] * 4, "C9>C9>C3", *["C8>C8>C2"] * 2, "C1>C1>C1"))
    study = reported(
        commented(renamed(study, NAME, "Flats"), "Bell\x07 rang"), logo=logo(), place="A&B"
    )
    for suffix in ("odt", "pdf"):
        export_report(study, folder / f"report.{suffix}")
    with ZipFile(folder / "report.odt") as archive:
        return folder, ElementTree.fromstring(archive.read("content.xml"))


def test_it_is_a_whole_package_whose_pictures_are_all_there(written):
    folder, content = written
    with ZipFile(folder / "report.odt") as archive:
        first, manifest = archive.infolist()[0], archive.read("META-INF/manifest.xml").decode()
        links = [each.get(LINK) for each in content.iter() if each.get(LINK)]
        assert (first.filename, first.compress_type) == ("mimetype", ZIP_STORED)
        assert all(f'"{name}"' in manifest for name in (*links, "content.xml", "styles.xml"))
        assert "A&B" in "".join(ElementTree.fromstring(archive.read("styles.xml")).itertext())
        assert len(links) > 8
        assert not any(QImage.fromData(archive.read(link)).isNull() for link in links)


def test_its_headings_text_and_tables_are_real_and_are_the_pdfs(written):
    folder, content = written
    printed = "".join("".join(pdf_pages(folder / "report.pdf")).split())
    headings, paragraphs = texts(content, "h"), texts(content, "p")
    assert {"What the data cannot tell", "Annex 1. The tree of histories", NAME} <= set(headings)
    assert {"Bell rang", "Taken", "0.25"} <= set(paragraphs)
    assert [text for text in (*headings, *paragraphs) if text.replace(" ", "") not in printed] == []


def test_libreoffice_prints_the_same_headings_figures_and_pictures(written):
    (folder, content), office = written, shutil.which("soffice")
    if not office:
        pytest.skip("LibreOffice is not installed")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    convert = [
        "--headless",
        "--convert-to",
        "pdf",
        "--outdir",
        folder / "out",
        folder / "report.odt",
    ]
    subprocess.run([office, profile, *convert], check=True, capture_output=True, timeout=200)
    pdf = folder / "out" / "report.pdf"
    printed = "".join("".join(pdf_pages(pdf)).split())
    figures = [text for text in texts(content, "p") if re.fullmatch(r"[\d.,]+( ha|%)?", text)]
    assert [t for t in (*texts(content, "h"), *figures) if t.replace(" ", "") not in printed] == []
    pictures = sum(bool(each.get(LINK)) for each in content.iter())
    assert len(re.findall(rb"\d image ", poppler("pdfimages", "-list", pdf))) == pictures
