"""Plays the real game in a pseudo-terminal and saves screens as ``game.png`` and ``games.png``.

It needs pyte, Pillow and the font DejaVu Sans Mono.
"""

import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

DOCS = Path(__file__).parent
WIDTH, HEIGHT, MARGIN, GAP = 18, 36, 28, 18  # pixels
PAPER, TEXT = "#14161c", "#c3c9d5"
COLOURS = {
    "blue": "#2a55b8",
    "brown": "#f2c14e",  # pyte's name for yellow
    "cyan": "#56d4e0",
    "green": "#3fb765",
    "red": "#e5605c",
    "white": "#ffffff",
}
GAMES = {
    "connect4": "d d d c e f c e b a e c d g",
    "ultimate": (
        "i2 h4 e2 e4 f3 h9 e9 d9 a8 b4 d2 a4 a3 b9 e8 d4 c3 "
        "h8 e6 e7 d3 a7 c1 g1 a1 b1 e3 d7 b3 d8 c5 g4 g8 a5"
    ),
    "gomoku": "h8 g7 i7 g9 g8 f8 i8 j8 h10 e7 h9 h7 f7 i9",
    "qubic": "b6 a1 c7 d16 b11 c10 d4 a13 c6",
}
HALVES = {"▀": (0, 1), "▄": (1, 2), "█": (0, 2)}


def picture(screen):
    fonts = [ImageFont.truetype(f"DejaVuSansMono{face}.ttf", 30) for face in ("", "-Bold")]
    size = screen.columns * WIDTH + 2 * MARGIN, screen.lines * HEIGHT + 2 * MARGIN
    image = Image.new("RGB", size, PAPER)
    draw = ImageDraw.Draw(image)

    def paint_halves(left, top, first, last, colour):
        upper, lower = top + first * HEIGHT // 2, top + last * HEIGHT // 2
        draw.rectangle((left, upper, left + WIDTH - 1, lower - 1), colour)

    for y in range(screen.lines):
        for x in range(screen.columns):
            char = screen.buffer[y][x]
            left, top, ink = MARGIN + x * WIDTH, MARGIN + y * HEIGHT, COLOURS.get(char.fg, TEXT)
            if char.bg in COLOURS:
                paint_halves(left, top, 0, 2, COLOURS[char.bg])
            if char.data in HALVES:  # a font's blocks leave seams
                paint_halves(left, top, *HALVES[char.data], ink)
            else:
                draw.text((left, top), char.data, ink, fonts[char.bold])
    return image


def original_game(ttt):
    with ttt() as terminal:
        terminal.sees("Your move")
        terminal.send("72386r723allj")
        terminal.sees("AI -> 0", "win in 3", "q quit")
        terminal.until(lambda: terminal.at(20, 47).bg == "blue")
        return picture(terminal.screen)


def game_after(ttt, name, moves):
    with ttt(name, "--opponent", "human") as terminal:
        terminal.sees("X to move")
        for move in moves.split():
            terminal.send(f"{move.upper()}\r")
        terminal.sees(f"-> {move}", "q quit", without=["Enter marks it"])
        return picture(terminal.screen)


def in_pairs(pictures):
    width, height = pictures[0].size
    sheet = Image.new("RGB", (2 * width + GAP, 2 * height + GAP), "#ffffff")
    for number, each in enumerate(pictures):
        sheet.paste(each, (number % 2 * (width + GAP), number // 2 * (height + GAP)))
    return sheet.resize((sheet.width * 2 // 3, sheet.height * 2 // 3))


def main():
    sys.path.insert(0, str(DOCS.parent / "tests" / "helpers"))
    from terminal import ttt

    original_game(ttt).quantize(64).save(DOCS / "game.png", optimize=True)
    others = [game_after(ttt, name, moves) for name, moves in GAMES.items()]
    in_pairs(others).quantize(128, Image.Quantize.FASTOCTREE).save(
        DOCS / "games.png", optimize=True
    )


if __name__ == "__main__":
    main()
