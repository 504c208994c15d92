import math

import pytest

from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.formats.typed_numbers import read_numbers


@pytest.mark.parametrize(
    ("texts", "usual_mark", "expected"),
    [
        (["1,280.5", "1\u202f280,5", "1.280,5", "1'280.5", " +1280,50"], "", [1280.5] * 5),
        (["−3", ",5", "2.", "1,5E-02", "12 %", "0,125"], "", [-3, 0.5, 2, 0.015, 0.12, 0.125]),
        (["1.234E+03", "1,234e3"], "", [1234, 1234]),
        (["", "NA", "-", "#N/A"], "", [math.nan] * 4),
        (["1.234"], ".", [1.234]),
        (["1,234"], ",", [1.234]),
        (["1,234", "0,5"], ".", [1.234, 0.5]),
        (["1,234", "0.5"], ".", [1234, 0.5]),
        (["1.234", "0,5"], ",", [1234, 0.5]),
        (["1,234", "1,234,567"], ",", [1234, 1234567]),
        (["1,234", "12 000"], "", [1.234, 12000]),
    ],
)
def test_numbers_as_people_type_them(texts, usual_mark, expected):
    assert read_numbers(texts, str, usual_mark) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("text", ["0,1", "1.007", "4.015", "1,001"])
def test_a_number_is_read_to_its_last_bit(text):
    assert read_numbers([text, "0,5", "0.5"], str)[0] == float(text.replace(",", "."))


@pytest.mark.parametrize(
    ("texts", "usual_mark"), [(["7", "1,234"], "."), (["7", "1.234"], ","), (["0.5", "1,234"], ",")]
)
def test_a_number_in_doubt_is_refused(texts, usual_mark):
    with pytest.raises(StudyError, match="in row 1 may have decimals or thousands"):
        read_numbers(texts, "row {}".format, usual_mark)


@pytest.mark.parametrize("text", ["3 m", "1.2.3", "1,23,4", "1e999", "inf", "1_000", "2²", "e5"])
def test_anything_else_is_refused(text):
    with pytest.raises(StudyError, match="in row 0 is not a number"):
        read_numbers([text], "row {}".format)
