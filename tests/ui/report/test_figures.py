import re
from dataclasses import replace

import pytest
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFillSymbol,
    QgsProject,
    QgsSingleSymbolRenderer,
)
from qgis.PyQt.QtGui import QColor, QImage, QPainter
from qgis.PyQt.QtSvg import QSvgRenderer

from support.layers import X0, Y0, box, layer_of
from support.printed import (
    LONG_NAME,
    colours_around,
    cut,
    faults_of,
    pdf_image,
    pdf_pages,
    pixels,
    renamed,
    series_study,
    size_in_mm,
    split_field,
)
from support.studies import made_up_study, malta_study, sample_study, strips, study_of
from urban_fabric.core.common.errors import Cancelled, StudyError
from urban_fabric.core.common.progress import SILENT, Listener, Progress
from urban_fabric.core.symbology.views import paint_clusters
from urban_fabric.ui.report.draft import with_images
from urban_fabric.ui.report.figures import (
    FigureOptions,
    Subject,
    compose_figure,
    default_dates,
    export_figure,
)
from urban_fabric.ui.report.page import Backdrop, Label, Paper, ScaleBar
from urban_fabric.ui.report.symbols import patterns_of

PATH = "my_town.gpkg"


def svg_image(path):
    image = QImage(2970, 2100, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    painter = QPainter(image)
    QSvgRenderer(str(path)).render(painter)
    painter.end()
    return image


READERS = {"png": lambda path: QImage(str(path)), "pdf": pdf_image, "svg": svg_image}


def printed(study, folder, suffix="png", **choices):
    """Export a figure, and give a function from a map's rank and a point to the colours there."""
    options, target = FigureOptions(wide=True, **choices), folder / f"figure.{suffix}"
    export_figure(study, PATH, target, options)
    draft, image = compose_figure(study, folder / PATH, options), READERS[suffix](target)
    return lambda rank, x, y: colours_around(
        image, draft.pages[0], draft.maps[rank][1], X0 + x, Y0 + y, 20
    )


def labels(draft):
    contents = (item.content for page in draft.pages for item in page.items)
    return [" ".join(each.text.split()) for each in contents if isinstance(each, Label)]


def colour_of(study, sequence):
    history = study.histories.sequences.index(tuple(sequence.split(">")))
    return study.clusters[study.cluster_of_history[history]].colour


@pytest.mark.parametrize("suffix", READERS)
def test_blocks_have_the_colours_and_stripes_of_the_screen(tmp_path, suffix):
    study = split_field()
    houses, field, works = (colour_of(study, each) for each in ("C9>C3", "C9>C9", "C8>C8"))
    at = printed(study, tmp_path, suffix, extent=(X0 - 9, Y0 - 99, X0 + 309, Y0 + 199))
    assert at(0, 100, 50) == {houses, field}
    assert (at(1, 50, 50), at(1, 150, 50)) == ({houses}, {field})
    assert at(0, 250, 50) == at(1, 250, 50) == {works}
    assert at(0, 100, 122) == at(0, 100, -22) == {"#ffffff"}


@pytest.mark.parametrize("suffix", READERS)
def test_the_current_view_stays_inside_its_frame(tmp_path, suffix):
    study, extent = split_field(), (X0 + 110, Y0 + 10, X0 + 190, Y0 + 90)
    at = printed(study, tmp_path, suffix, extent=extent, dates=(2010,))
    assert at(0, 150, 50) == {colour_of(study, "C9>C9")}
    assert not (pixels(READERS[suffix](tmp_path / f"figure.{suffix}"))[:, :100] != 0xFFFFFF).any()


def test_classes_have_their_own_colours(tmp_path):
    study = split_field()
    at = printed(study, tmp_path, subject=Subject.CLASSES)
    classes = study.nomenclature.classes
    assert (at(0, 50, 50), at(1, 50, 50)) == ({classes["C9"].colour}, {classes["C3"].colour})


@pytest.mark.parametrize("subject", [Subject.FOCUS, Subject.FOCUS_CLASSES])
def test_a_focus_leaves_other_clusters_blank(tmp_path, subject):
    study = split_field()
    node = next(c.node for c in study.clusters if c.colour == colour_of(study, "C9>C3"))
    at = printed(study, tmp_path, subject=subject, node=node)
    assert at(1, 150, 50) == at(1, 250, 50) == {"#ffffff"} != at(1, 50, 50)


def test_a_legend_names_a_cluster_that_is_only_in_stripes(tmp_path):
    study = renamed(split_field(), "One", "Two", "Three")
    words = " ".join(labels(compose_figure(study, tmp_path / PATH, FigureOptions(dates=(2000,)))))
    assert all(name in words for name in ("One", "Two", "Three", "Stripes", "My town", "Sources"))


def test_greyscale_has_no_colour_and_a_pattern_for_each_cluster(tmp_path):
    study = cut(made_up_study(60), 25)
    export_figure(study, PATH, tmp_path / "grey.png", FigureOptions(greyscale=True, dpi=100))
    found = pixels(QImage(str(tmp_path / "grey.png"))).astype(int)
    assert abs((found >> 16) - (found & 255)).max() < 16
    patterns = patterns_of(paint_clusters(study))
    looks = {(p.tone, p.texture, p.spacing if p.texture else 0) for p in patterns.values()}
    assert len(looks) == len({cluster.colour for cluster in study.clusters}) > 20


def test_blocks_let_a_background_show_through(tmp_path):
    study, land = split_field(), layer_of("land", "Polygon", [box(-500, -500, 800, 600)])
    land.setRenderer(QgsSingleSymbolRenderer(QgsFillSymbol.createSimple({"color": "#0000ff"})))
    QgsProject.instance().addMapLayer(land)
    backdrop = Backdrop(below=(land.id(), "a layer that has gone"), opacity=0.5)
    extent = (X0, Y0 - 100, X0 + 300, Y0 + 100)
    at = printed(study, tmp_path, backdrop=backdrop, extent=extent, dates=(2010,))
    QgsProject.instance().clear()
    (mixed,), own = at(0, 50, 50), QColor(colour_of(study, "C9>C3"))
    assert at(0, 50, -50) == {"#0000ff"}
    assert QColor(mixed).red() == pytest.approx(own.red() / 2, abs=2)


def test_the_projects_layers_are_not_drawn_unasked_and_it_stays_unchanged(tmp_path):
    project = QgsProject.instance()
    project.addMapLayer(layer_of("land", "Polygon", [box(-500, -500, 800, 600)]))
    project.setDirty(False)
    at = printed(split_field(), tmp_path, extent=(X0, Y0 - 100, X0 + 300, Y0 + 100))
    dirty = project.isDirty()
    project.clear()
    assert (at(0, 50, -50), dirty) == ({"#ffffff"}, False)


@pytest.mark.parametrize("subject", [Subject.CLUSTERS, Subject.TREE])
def test_names_stay_text(tmp_path, subject):
    names = ("=1+1 <b>bold</b>", "[% 1 + 1 %] &amp;", "$CURRENT_DATE {n}")
    options = FigureOptions(subject, title="[% @project_path %]", wide=True)
    export_figure(renamed(split_field(), *names), PATH, tmp_path / "names.pdf", options)
    (page,) = pdf_pages(tmp_path / "names.pdf")
    assert all(name in page for name in (*names, options.title))


@pytest.mark.parametrize(
    ("paper", "size"), [(Paper.A4, (210, 297)), (Paper.A3, (297, 420)), (Paper.LETTER, (216, 279))]
)
def test_a_png_has_the_size_of_its_paper_at_the_chosen_resolution(tmp_path, paper, size):
    options = FigureOptions(paper=paper, dpi=80, wide=False)
    export_figure(split_field(), PATH, tmp_path / "map.png", options)
    image = QImage(str(tmp_path / "map.png"))
    assert size_in_mm(image) == pytest.approx(size, abs=1)
    assert image.width() == pytest.approx(size[0] / 25.4 * 80, abs=1)


def test_the_page_turns_to_suit_the_area(tmp_path):
    def is_wide(width, height):
        options = FigureOptions(dates=(2000,), extent=(X0, Y0, X0 + width, Y0 + height))
        (page,) = compose_figure(split_field(), tmp_path / PATH, options).pages
        return page.width > page.height

    assert (is_wide(300, 100), is_wide(100, 300)) == (True, False)


@pytest.fixture(params=["NONE", "EPSG:7030", "PARAMETER:1737400:1737400"])
def any_ellipsoid(request):
    unknown = QgsCoordinateReferenceSystem.fromProj("+proj=tmerc +lon_0=3.3 +ellps=GRS80")
    QgsProject.instance().setCrs(unknown)
    QgsProject.instance().setEllipsoid(request.param)
    yield
    QgsProject.instance().clear()


def test_dates_share_one_scale_and_the_bar_is_round_and_true(tmp_path, any_ellipsoid):
    study, options = sample_study(), FigureOptions(dates=sample_study().dates, wide=True)
    draft = compose_figure(study, tmp_path / PATH, options)
    (scale,) = {round((m.extent[2] - m.extent[0]) / place.width, 6) for m, place in draft.maps}
    bar = next(item for item in draft.pages[0].items if isinstance(item.content, ScaleBar))
    assert len(draft.maps) == 6
    assert re.fullmatch("[125]0*", str(bar.content.metres))
    export_figure(study, PATH, tmp_path / "map.png", options)
    per_mm, image = 300 / 25.4, pixels(QImage(str(tmp_path / "map.png")))
    patch = image[round(bar.y * per_mm) :, round(bar.x * per_mm) :][
        :100, : round(bar.width * per_mm)
    ]
    drawn = (patch < 0x808080).sum(axis=1).max() / per_mm
    assert drawn == pytest.approx(bar.content.metres / scale, abs=0.5)


def test_the_default_dates_tell_the_clusters_change():
    study = cut(study_of(strips("C9>C9>C9>C3>C3>C3", "C9>C9>C5>C5>C2>C2", "C8>C8>C8>C8>C8>C8")), 3)
    chosen = {
        default_dates(study, FigureOptions(Subject.FOCUS, cluster.node))
        for cluster in study.clusters
    }
    assert chosen == {(2020, 2030), (2010, 2020, 2040), (2000, 2050)}


def test_dates_that_look_the_same_share_a_map_unless_they_were_asked_for(tmp_path):
    study = study_of(strips("C9>C9>C3", "C8>C8>C8"))
    assert len(compose_figure(study, tmp_path / PATH, FigureOptions()).maps) == 1
    assert len(compose_figure(study, tmp_path / PATH, FigureOptions(dates=study.dates)).maps) == 3


def test_frames_are_numbered_and_their_maps_do_not_move(tmp_path):
    options = FigureOptions(Subject.CLASSES, frames=True, dpi=50)
    export_figure(sample_study(), PATH, tmp_path / "frame.png", options)
    assert sorted(f.name for f in tmp_path.iterdir()) == [f"frame_0{n}.png" for n in range(1, 7)]
    maps = compose_figure(sample_study(), tmp_path / PATH, options).maps
    assert len({(shown.extent, replace(place, content=None)) for shown, place in maps}) == 1
    export_figure(sample_study(), PATH, tmp_path / "frames.pdf", options)
    pages = pdf_pages(tmp_path / "frames.pdf")
    assert [str(date) in page.split() for date, page in zip(sample_study().dates, pages)] == [
        True
    ] * 6


@pytest.mark.parametrize(
    ("subject", "count"),
    [
        *((subject, 25) for subject in Subject),
        (Subject.FOCUS, 2),
        (Subject.CLUSTERS, 120),
        (Subject.TREE, 120),
    ],
)
def test_nothing_overlaps_or_leaves_the_page(tmp_path, subject, count):
    study = renamed(cut(made_up_study(130, 12), count), LONG_NAME, "W" * 70)
    dates = study.dates if count == 25 else ()
    options = FigureOptions(subject, study.tree.children(study.tree.root)[0], dates=dates, dpi=72)
    export_figure(study, PATH, tmp_path / "figure.pdf", options)
    assert faults_of(tmp_path / "figure.pdf") == []


@pytest.mark.parametrize("greyscale", [False, True])
def test_lines_are_drawn(tmp_path, greyscale):
    study = series_study(lines=True, dates=8)
    options = FigureOptions(greyscale=greyscale, dpi=100)
    export_figure(study, PATH, tmp_path / "lines.png", options)
    found = pixels(QImage(str(tmp_path / "lines.png")))
    wanted = ["#2b2b2b"] if greyscale else [cluster.colour for cluster in study.clusters]
    assert all((found == int(colour[1:], 16)).sum() > 100 for colour in wanted)


def test_maps_are_drawn_more_coarsely_to_keep_within_a_size(tmp_path):
    draft = compose_figure(
        sample_study(), tmp_path / PATH, FigureOptions(dates=sample_study().dates)
    )

    def size(**limit):
        images = with_images(draft, SILENT, always=True, **limit).images
        return sum(len(image.content) for image in images.values())

    full = size()
    assert 0.4 * full < size(most_bytes=0.6 * full) < 0.65 * full


def test_the_open_sea_is_neither_framed_nor_striped(shared_data, tmp_path):
    draft = compose_figure(malta_study(shared_data), tmp_path / PATH, FigureOptions(dates=(2024,)))
    west, south, east, north = draft.maps[0][0].extent
    assert min(east - west, north - south) < 45_000
    assert "Sea and ocean: left blank" in labels(draft)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("map.docx", FigureOptions(), "map.docx"),
        ("map.pdf", FigureOptions(dates=(1066,)), "none of the dates"),
        ("map.pdf", FigureOptions(Subject.CLASSES), "no classes"),
    ],
)
def test_what_cannot_be_drawn_is_refused(tmp_path, name, options, cause):
    with pytest.raises(StudyError, match=cause):
        export_figure(series_study(lines=True, dates=8), PATH, tmp_path / name, options)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["frame.png", "frame.pdf"])
def test_a_cancel_while_writing_keeps_the_earlier_files(tmp_path, name):
    class Impatient(Listener):
        fraction = 0

        def report(self, stage, fraction):
            self.fraction = fraction

        def is_cancelled(self):
            return self.fraction > 0.8

    for earlier in ("frame_01.png", "frame.pdf"):
        (tmp_path / earlier).write_text("earlier")
    options = FigureOptions(frames=True, dpi=50)
    with pytest.raises(Cancelled):
        export_figure(split_field(), PATH, tmp_path / name, options, Progress(Impatient()))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"] * 2
