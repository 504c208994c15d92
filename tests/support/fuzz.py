"""Seeded damage to files, for readers that must explain every fault."""

import re

ODD_TEXTS = (
    *("", " ", "0", "-1", "1e999", "NaN", "INF", "-INF", "1e-999", "9" * 400, "x", "true", "é"),
    *("1,5", "1.234", "1,234", "-", "{x}", "class", "²", "١", "0.5", "C1", "total", "2006"),
)


def damaged_bytes(content, rng):
    """Cut, overwrite or repeat a stretch."""
    start = rng.randrange(len(content) + 1)
    end = start + rng.choice([0, 1, 1, 5, 50, len(content)])
    patch = rng.choice([b"", rng.randbytes(rng.randint(1, 3)), content[start:end] * 2, b'"', b"\n"])
    return content[:start] + patch + content[end:]


def damaged_xml(text, rng):
    """Change, drop or repeat an attribute or an empty element, keeping the XML well formed."""
    attributes = list(re.finditer(r' ([\w-]+)="([^"]*)"', text))
    elements = list(re.finditer(r"<\w+[^<>]*/>|<(\w+)[^<>]*>[^<>]*</\1>", text))
    if rng.random() < 0.6:
        found = rng.choice(attributes)
        alike = [other[2] for other in attributes if other[1] == found[1]]
        value = rng.choice(rng.choice([ODD_TEXTS, alike]))
        patch = rng.choice(["", *[f' {found[1]}="{value}"'] * 3])
    else:
        found = rng.choice(elements)
        patch = rng.choice(["", "", found[0] * 2, rng.choice(elements)[0]])
    return text[: found.start()] + patch + text[found.end() :]


def damaged_rows(rows, rng):
    """Change, drop or repeat a cell or a row."""
    rows = [list(row) for row in rows]
    row = rng.choice(rows)
    cells, patches = rng.choice(
        [(rows, [[], [row, row], [[]]]), *[(row, [[], [rng.choice(ODD_TEXTS)], ["", ""]])] * 3]
    )
    place = rng.randrange(len(cells) + 1)
    cells[place : place + 1] = rng.choice(patches)
    return rows or [[]]
