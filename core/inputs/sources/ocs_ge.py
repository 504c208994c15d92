"""IGN's OCS GE: `OCCUPATION_SOL` has a cover (`code_cs`) and a use (`code_us`) for each edition."""

from .corine import CHANGES_ONLY
from .source import Source, Theme

SOURCE = Source(
    themes=(
        Theme(None, fields=(r"cs [0-9]{4}", r"us [0-9]{4}"), remark=CHANGES_ONLY),
        Theme(None, "zone construite"),
    ),
    class_fields=(r"code cs(?: [0-9]+)?|couverture", r"code us(?: [0-9]+)?"),
)
