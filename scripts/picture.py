#!/usr/bin/env python3
"""Makes the pictures in docs/images from the real dashboard, running the demo in tmux.

Needs tmux, `pip install pillow pyte` and the DejaVu Sans Mono font:

    scripts/picture.py target/release/postbox
"""

import argparse
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import pyte
from PIL import Image, ImageColor, ImageDraw, ImageFont

COLUMNS, ROWS = 140, 36
FONT_SIZE, CELL_WIDTH, CELL_HEIGHT, MARGIN = 20, 12, 24, 18
# pyte gives the first colours of the 256 as xterm's values.
BASIC = {"cd0000": "red", "00cd00": "green", "cd00cd": "magenta", "00cdcd": "cyan"}
PICTURES = Path(__file__).resolve().parent.parent / "docs" / "images"


@dataclass(frozen=True)
class Palette:
    """A terminal's own colours."""

    foreground: str
    background: str
    named: dict[str, str]

    def colour(self, name: str, default: str) -> tuple[int, ...]:
        known = {"default": default, **self.named}
        return ImageColor.getrgb(known.get(BASIC.get(name, name), f"#{name}"))


DARK = Palette(
    "#d5d9e2",
    "#171a21",
    {"red": "#f58b82", "green": "#8fcf8a", "magenta": "#d9a8ee", "cyan": "#6cc5d9"},
)
LIGHT = Palette(
    "#1c1f24",
    "#ffffff",
    {"red": "#b3261e", "green": "#1f7a2e", "magenta": "#a02ca8", "cyan": "#00808f"},
)


def parse(capture: str, columns: int, rows: int) -> pyte.Screen:
    """Reads `tmux capture-pane -e`. pyte has no faint text, so blinking stands in for it."""

    class Screen(pyte.Screen):
        def select_graphic_rendition(self, *attrs: int) -> None:
            codes = list(attrs)
            plain = next(
                (i for i, code in enumerate(codes) if code in (38, 48)), len(codes)
            )
            codes[:plain] = [5 if code == 2 else code for code in codes[:plain]]
            super().select_graphic_rendition(*codes)

    screen = Screen(columns, rows)
    pyte.Stream(screen).feed(capture.removesuffix("\n").replace("\n", "\r\n"))
    return screen


def render(screen: pyte.Screen, palette: Palette) -> Image.Image:
    fonts = {
        (bold, italic): ImageFont.truetype(f"DejaVuSansMono{face}.ttf", FONT_SIZE)
        for bold, italic, face in [
            (False, False, ""),
            (True, False, "-Bold"),
            (False, True, "-Oblique"),
            (True, True, "-BoldOblique"),
        ]
    }
    size = (
        screen.columns * CELL_WIDTH + 2 * MARGIN,
        screen.lines * CELL_HEIGHT + 2 * MARGIN,
    )
    image = Image.new("RGB", size, palette.background)
    pen = ImageDraw.Draw(image)
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            ink = palette.colour(cell.fg, palette.foreground)
            paper = palette.colour(cell.bg, palette.background)
            if cell.reverse:
                ink, paper = paper, ink
            if cell.blink:
                ink = tuple(
                    (3 * i + 2 * p) // 5 for i, p in zip(ink, paper, strict=True)
                )
            left, top = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
            right, bottom = left + CELL_WIDTH - 1, top + CELL_HEIGHT - 1
            pen.rectangle((left, top, right, bottom), fill=paper)
            pen.text(
                (left, top), cell.data, font=fonts[cell.bold, cell.italics], fill=ink
            )
            if cell.underscore:
                pen.line((left, bottom - 2, right, bottom - 2), fill=ink)
    return image


@dataclass(frozen=True)
class Tmux:
    """A tmux server of its own, with a scratch home."""

    home: Path

    def run(self, *arguments: str) -> str:
        command = [
            "tmux",
            "-u",
            "-f",
            os.devnull,
            "-S",
            str(self.home / "tmux"),
            *arguments,
        ]
        env = {"PATH": os.environ["PATH"], "HOME": str(self.home), "LANG": "C.UTF-8"}
        return subprocess.run(
            command, env=env, check=True, capture_output=True, text=True
        ).stdout

    def capture_showing(self, text: str) -> str:
        deadline = time.monotonic() + 60
        while text not in self.run("capture-pane", "-p"):
            if time.monotonic() > deadline:
                raise SystemExit(f"The dashboard never showed {text!r}.")
            time.sleep(0.1)
        return self.run("capture-pane", "-p", "-e", "-N")


def save(capture: str, name: str) -> None:
    screen = parse(capture, COLUMNS, ROWS)
    for suffix, palette in [("dark", DARK), ("light", LIGHT)]:
        path = PICTURES / f"{name}-{suffix}.png"
        render(screen, palette).quantize(128, Image.Quantize.MAXCOVERAGE).save(
            path, optimize=True
        )
        print(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("postbox", type=Path, help="the built binary")
    postbox = str(parser.parse_args().postbox.resolve())
    with tempfile.TemporaryDirectory() as home:
        tmux = Tmux(Path(home))
        size = ["-x", str(COLUMNS), "-y", str(ROWS)]
        tmux.run("new-session", "-d", *size, postbox, "demo", "--dir", f"{home}/demo")
        try:
            tmux.capture_showing("Status")
            save(tmux.capture_showing("Checked for mail just now"), "dashboard")
            tmux.run("send-keys", "L", "G", "V", "k", "k")
            save(tmux.capture_showing("3 selected"), "triage")
            tmux.run("send-keys", "Escape")
            tmux.capture_showing("b snooze   E all FYIs")
            tmux.run("send-keys", "L", "g", "j", "j", "r")
            tmux.capture_showing("nothing found")
            text = "Yes to **all three** changes.\n\nIf the client asks, call me on +1 202 555 0143."
            tmux.run("send-keys", "-l", text)
            tmux.capture_showing("HELD")
            save(tmux.capture_showing("Saved on this machine"), "composer")
            tmux.run("send-keys", "Escape")
            tmux.capture_showing("Fleet digest")
            tmux.run("send-keys", "/", "Report")
            tmux.capture_showing("go to")
            tmux.run("send-keys", "Enter")
            save(tmux.capture_showing("BY MAILBOX"), "report")
        finally:
            tmux.run("kill-server")


if __name__ == "__main__":
    main()
