"""CORINE Land Cover: a map for each edition, and layers of the ground that changed."""

from ...common.i18n import tr_noop
from .source import Source, Theme

CHANGES_ONLY = tr_noop("It holds only the ground that changed, not a whole map.")

SOURCE = Source(
    themes=(
        Theme(None, fields=("change|chtype",), remark=CHANGES_ONLY),
        Theme(
            None,
            r"cha|changes?|changements?|evolutions?|sol [0-9]{4}(?= [a-z]{2}$)",
            (r"code [0-9]+ ?s?",),
            remark=CHANGES_ONLY,
        ),
    ),
    class_fields=(r"(?:code|clc) [0-9]+|code clc(?: [0-9]+)?",),
)
