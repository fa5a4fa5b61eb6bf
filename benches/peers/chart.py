"""Draws the table that `run` prints as bars: python3 chart.py < table.md > ratios.svg"""

import sys

LEFT, SCALE, PITCH = 250, 30, 20

cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in sys.stdin if line.startswith("|")]
rows = [(f"{group}: {work}", peer, float(ratio[:-1])) for group, work, _, peer, ratio, _ in cells[2:] if peer]
width, height = LEFT + SCALE * max(ratio for *_, ratio in rows) + 150, PITCH * len(rows) + 44

print(
    f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}" font-family="sans-serif" font-size="12">'
)
print('<rect width="100%" height="100%" fill="white"/>')
print(f'<text x="{LEFT}" y="20" font-weight="bold">Times as fast as the fastest peer (the line is 1×)</text>')
for index, (name, peer, ratio) in enumerate(rows):
    y, color = 34 + index * PITCH, "#2E8B57" if ratio >= 1 else "#C0504D"
    print(f'<text x="{LEFT - 8}" y="{y + 11}" text-anchor="end">{name}</text>')
    print(f'<rect x="{LEFT}" y="{y}" width="{ratio * SCALE:.0f}" height="14" fill="{color}"/>')
    print(f'<text x="{LEFT + max(ratio, 1) * SCALE + 6:.0f}" y="{y + 11}">{ratio}× {peer.rsplit(" ", 2)[0]}</text>')
print(f'<path d="M{LEFT + SCALE} 30V{height - 10}" stroke="black"/>')
print("</svg>")
