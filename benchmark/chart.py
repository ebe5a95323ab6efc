"""Draws the run times as an SVG bar chart."""

from pathlib import Path
from typing import Sequence

LABEL_WIDTH, BAR_ROOM, ROW_HEIGHT, BAR_HEIGHT, TOP = 150, 500, 34, 12, 56
SERIES = (("AddressSanitizer", "#9aa0a6"), ("scc-clang", "#1a73e8"))


def draw(path: Path, rows: Sequence[tuple[str, float, float]]) -> None:
    """Each row is a name, ASan's ratio and ours."""
    scale = BAR_ROOM / max(max(row[1:]) for row in rows)
    width, height = LABEL_WIDTH + BAR_ROOM + 60, TOP + ROW_HEIGHT * len(rows) + 10
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{LABEL_WIDTH}" y="18" font-weight="bold">CPU time as a multiple of plain '
        "clang's (the dashed line); shorter is better</text>",
    ]
    for index, (name, colour) in enumerate(SERIES):
        left = LABEL_WIDTH + 150 * index
        parts.append(
            f'<rect x="{left}" y="30" width="12" height="12" fill="{colour}"/>'
            f'<text x="{left + 17}" y="40">{name}</text>'
        )
    for number, (name, *ratios) in enumerate(rows):
        top = TOP + number * ROW_HEIGHT
        parts.append(f'<text x="{LABEL_WIDTH - 8}" y="{top + 17}" text-anchor="end">{name}</text>')
        for ratio, (_, colour) in zip(ratios, SERIES):
            parts.append(
                f'<rect x="{LABEL_WIDTH}" y="{top}" width="{ratio * scale:.0f}" '
                f'height="{BAR_HEIGHT}" fill="{colour}"/><text '
                f'x="{LABEL_WIDTH + ratio * scale + 4:.0f}" y="{top + 10}">{ratio:.2f}</text>'
            )
            top += BAR_HEIGHT + 1
    native = f"{LABEL_WIDTH + scale:.0f}"
    parts.append(
        f'<line x1="{native}" x2="{native}" y1="{TOP - 4}" y2="{height - 10}" '
        'stroke="black" stroke-dasharray="3"/></svg>'
    )
    path.write_text("\n".join(parts) + "\n")
