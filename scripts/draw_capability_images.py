"""Draws the pictures of builtin:capability.

    python scripts/draw_capability_images.py

A changed picture changes the suite's hash, so raise the suite's version with it.
"""

import struct
import zlib
from collections.abc import Callable
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "src/goldgate/suites/builtin/images"
SIDE = 256

Colour = tuple[int, int, int]
Shape = Callable[[int, int], bool]
Picture = list[tuple[Shape, Colour]]

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
RED, GREEN, BLUE, YELLOW = (220, 20, 20), (0, 160, 40), (20, 60, 220), (250, 210, 0)

DIGITS = {
    "4": ("   # ", "  ## ", " # # ", "#  # ", "#####", "   # ", "   # "),
    "7": ("#####", "    #", "   # ", "  #  ", " #   ", " #   ", " #   "),
    "2": (" ### ", "#   #", "    #", "   # ", "  #  ", " #   ", "#####"),
}


def box(left: int, top: int, width: int, height: int) -> Shape:
    return lambda x, y: left <= x < left + width and top <= y < top + height


def disc(centre_x: int, centre_y: int, radius: int) -> Shape:
    return lambda x, y: (x - centre_x) ** 2 + (y - centre_y) ** 2 <= radius**2


def upright_triangle(tip_x: int, tip_y: int, height: int) -> Shape:
    return lambda x, y: y <= tip_y + height and 5 * abs(x - tip_x) <= 3 * (y - tip_y)


def left_arrowhead(tip_x: int, tip_y: int, length: int) -> Shape:
    return lambda x, y: abs(y - tip_y) <= x - tip_x <= length


def number(digits: str, left: int, top: int, dot: int) -> Picture:
    return [
        (box(left + (place * 7 + column) * dot, top + row * dot, dot, dot), BLACK)
        for place, digit in enumerate(digits)
        for row, marks in enumerate(DIGITS[digit])
        for column, mark in enumerate(marks)
        if mark == "#"
    ]


PICTURES: dict[str, Picture] = {
    "shape": [(upright_triangle(128, 48, 150), GREEN)],
    "count": [
        *((disc(x, y, 22), BLUE) for x, y in ((45, 50), (205, 60), (125, 128), (50, 205))),
        *((box(x, y, 42, 42), RED) for x, y in ((105, 25), (185, 185))),
    ],
    "chart": [
        (box(28, 120, 40, 110), RED),
        (box(82, 175, 40, 55), GREEN),
        (box(136, 30, 40, 200), YELLOW),
        (box(190, 95, 40, 135), BLUE),
        (box(14, 230, 230, 3), BLACK),
    ],
    "digits": number("472", 33, 93, 10),
    "arrow": [(left_arrowhead(30, 128, 70), BLACK), (box(100, 108, 125, 41), BLACK)],
}


def scanlines(picture: Picture) -> bytes:
    """The rows as PNG wants them: a filter byte, then red, green and blue for each pixel."""
    rows = bytearray()
    for y in range(SIDE):
        rows.append(0)
        for x in range(SIDE):
            rows.extend(next((colour for covers, colour in picture if covers(x, y)), WHITE))
    return bytes(rows)


def png(picture: Picture) -> bytes:
    def chunk(name: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", SIDE, SIDE, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(scanlines(picture), 9))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


if __name__ == "__main__":
    for name, picture in PICTURES.items():
        (FOLDER / f"{name}.png").write_bytes(png(picture))
