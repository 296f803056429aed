"""Recall against latency, as an SVG that needs nothing else."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

WIDTH, HEIGHT = 720, 440
LEFT, RIGHT, TOP, BOTTOM = 70, 690, 60, 380
INK, MUTED, GRID, ACCENT = "#1f2328", "#59636e", "#e4e7eb", "#1a7f37"
CHARACTER_WIDTH, LABEL_HEIGHT = 7.5, 32


@dataclass(frozen=True)
class Point:
    label: str
    recall: float
    milliseconds: float
    highlighted: bool = False


def recall_against_latency(points: Sequence[Point], title: str) -> str:
    times = _time_ticks([point.milliseconds for point in points])
    low = max(0, math.floor(10 * min(point.recall for point in points) - 0.3))
    high = min(10, math.ceil(10 * max(point.recall for point in points) + 0.3))

    def x(milliseconds: float) -> float:
        return LEFT + (RIGHT - LEFT) * math.log(milliseconds / times[0]) / math.log(times[-1] / times[0])

    def y(recall: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (10 * recall - low) / (high - low)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" role="img" font-family="system-ui, sans-serif" font-size="13">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{WIDTH}" height="{HEIGHT}" rx="6" fill="#fff"/>',
        _text(title, LEFT, 30, "start", INK, 'font-size="16" font-weight="600"'),
        _text("Median search time in ms (log scale)", (LEFT + RIGHT) / 2, BOTTOM + 44),
        _text("Recall@10", -(TOP + BOTTOM) / 2, 24, extra='transform="rotate(-90)"'),
    ]
    for tick in times:
        parts.append(f'<path d="M{x(tick):.1f} {TOP}V{BOTTOM}" stroke="{GRID}"/>')
        parts.append(_text(f"{tick:,g}", x(tick), BOTTOM + 20))
    for recall in (tenths / 10 for tenths in range(low, high + 1)):
        parts.append(f'<path d="M{LEFT} {y(recall):.1f}H{RIGHT}" stroke="{GRID}"/>')
        parts.append(_text(f"{recall:.1f}", LEFT - 10, y(recall) + 4, "end"))
    centres = [(x(point.milliseconds), y(point.recall)) for point in points]
    taken = [(cx - 7, cy - 7, cx + 7, cy + 7) for cx, cy in centres]
    for point, (cx, cy) in zip(points, centres, strict=True):
        colour = ACCENT if point.highlighted else MUTED
        figures = f"{point.recall:.3f} in {point.milliseconds:,.0f} ms"
        box = _free_box(cx, cy, CHARACTER_WIDTH * max(len(point.label), len(figures)), taken)
        taken.append(box)
        edge, anchor = (box[0], "start") if box[0] > cx else (box[2], "end")
        parts.append(f'<circle cx="{cx:.1f}" cy="{cy:.1f}" r="6" fill="{colour}"/>')
        parts.append(_text(point.label, edge, box[1] + 13, anchor, colour, 'font-weight="600"'))
        parts.append(_text(figures, edge, box[1] + 28, anchor, extra='font-size="12"'))
    return "\n".join([*parts, "</svg>\n"])


def _time_ticks(times: Sequence[float]) -> list[float]:
    """Steps of 1, 2 and 5 that enclose the times with some room."""
    steps = [digit * 10.0**power for power in range(-3, 8) for digit in (1, 2, 5)]
    first = max(step for step in steps if step <= min(times) / 1.3)
    last = min(step for step in steps if step >= max(times) * 1.3)
    return [step for step in steps if first <= step <= last]


def _free_box(x: float, y: float, width: float, taken: Sequence[tuple[float, ...]]) -> tuple[float, ...]:
    """The nearest place for a label that stays inside the plot and covers nothing."""
    boxes = [
        (left, top, left + width, top + LABEL_HEIGHT)
        for top in (y - LABEL_HEIGHT / 2, y - LABEL_HEIGHT, y, y + LABEL_HEIGHT / 2)
        for left in (x + 11, x - 11 - width)
        if LEFT <= left <= RIGHT - width and TOP - 20 <= top <= BOTTOM - LABEL_HEIGHT
    ]
    return min(
        boxes, key=lambda a: sum(a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for b in taken)
    )


def _text(text: str, x: float, y: float, anchor: str = "middle", colour: str = MUTED, extra: str = "") -> str:
    attributes = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}" {extra}'
    return f"<text {attributes.rstrip()}>{escape(text)}</text>"
