"""Every text that the code marks has a French version, and no other does."""

import ast
import json
import re
from pathlib import Path
from string import Formatter

from urban_fabric.core.common.i18n import RESOURCES, hectares, percent, tr, trn, writing_in

ROOT = Path(__file__).resolve().parent.parent
SOURCES = [*ROOT.glob("*.py"), *(ROOT / "core").rglob("*.py"), *(ROOT / "ui").rglob("*.py")]
CATALOGUES = sorted((RESOURCES / "translations" / "fr").glob("*.json"))
FRENCH = [pair for file in CATALOGUES for pair in json.loads(file.read_bytes()).items()]


def marked_texts():
    for source in SOURCES:
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in (
                "tr",
                "trn",
                "tr_noop",
            ):
                for argument in node.args:
                    if isinstance(argument, ast.Constant) and isinstance(argument.value, str):
                        yield argument.value, source.relative_to(ROOT)


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_every_text_has_a_french_version():
    known = dict(FRENCH)
    assert [f"{path}: {text}" for text, path in marked_texts() if text not in known] == []


def test_no_french_text_is_unused():
    assert sorted(set(dict(FRENCH)) - set(dict(marked_texts()))) == []


def test_a_text_has_one_french_version():
    known = dict(FRENCH)
    assert [text for text, french in FRENCH if known[text] != french] == []


def test_french_texts_keep_their_placeholders():
    assert [text for text, french in FRENCH if placeholders(text) != placeholders(french)] == []


def test_numbers_follow_the_language():
    assert (hectares(1280.4), percent(0.0004), percent(0.996)) == ("1,280\xa0ha", "<0.1%", "99.6%")
    with writing_in("fr"):
        assert (hectares(1280.4), percent(0.034)) == ("1\xa0280\xa0ha", "3,4\xa0%")


def test_users_text_is_not_read_as_a_placeholder():
    assert tr("{name}!", name="{x}") == "{x}!"
    assert trn(2000, "{n} thing", "{n} things") == "2,000 things"


def test_french_has_curly_apostrophes_and_no_line_starts_with_its_punctuation():
    assert [french for _, french in FRENCH if re.search("'|« | [»:;?!%]", french)] == []
