"""Draws the table that `make bench` prints as a bar chart.

make bench | tee bench.txt
python3 bench/chart.py < bench.txt > docs/images/performance.svg
"""

import re
import sys

ROW = re.compile(r"(\w+) +([\d.]+)x \((\S+) ([\d.]+ m?s), frusta ([\d.]+ m?s)\)")
CAPTIONS = {
    "dense": "2 million triangles",
    "crates": "10,000 textured cubes",
    "fill": "A textured room",
    "pbr": "The room, physically shaded",
    "depth": "A depth image",
    "cold": "Million-triangle OBJ to PNG",
}
WIDTH, TOP, PITCH, BAR_LEFT, LONGEST_BAR = 760, 64, 44, 232, 450
# An image cannot know its page's colours, so it brings its own ground.
GROUND, TEXT, FAINT, BAR = "#1c2128", "#f0f3f6", "#adb7c2", "#4c9aff"


def text(x: float, y: float, words: str, size: int, color: str, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" font-size="{size}" fill="{color}"{more}>{words}</text>'


def chart(rows: list[tuple[str, ...]]) -> str:
    height = TOP + PITCH * len(rows) + 24
    scale = LONGEST_BAR / max(float(row[1]) for row in rows)
    right, bold = ' text-anchor="end"', ' font-weight="bold"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"'
        ' font-family="Helvetica, Arial, sans-serif">',
        f'<rect width="{WIDTH}" height="{height}" rx="8" fill="{GROUND}"/>',
        text(24, 36, "How many times as fast as its peer Frusta is, on the same threads", 17, TEXT, bold),
    ]
    for i, (name, ratio, peer, peer_time, own_time) in enumerate(rows):
        y, length = TOP + PITCH * i, float(ratio) * scale
        parts += [
            text(BAR_LEFT - 12, y + 13, CAPTIONS[name], 14, TEXT, right),
            text(BAR_LEFT - 12, y + 29, f"{own_time}; {peer} {peer_time}", 12, FAINT, right),
            f'<rect x="{BAR_LEFT}" y="{y + 3}" width="{length:.1f}" height="26" rx="2" fill="{BAR}"/>',
            text(BAR_LEFT + length + 8, y + 21, f"{ratio}&#215;", 15, TEXT, bold),
        ]
    x = BAR_LEFT + scale
    parts += [
        f'<path d="M{x:.1f} {TOP - 4}V{height - 28}" stroke="{TEXT}" stroke-dasharray="3 3"/>',
        text(x, height - 14, "the peer", 12, FAINT, ' text-anchor="middle"'),
    ]
    return "\n".join([*parts, "</svg>"])


def main() -> None:
    lines = sys.stdin.readlines()
    rows = [match.groups() for line in lines if (match := ROW.match(line))]
    if not rows or any("PICTURES DIFFER" in line for line in lines):
        sys.exit("expected the table of a run of `make bench` that passed")
    print(chart(rows))


if __name__ == "__main__":
    main()
