"""Each game as an RGB image, from the bot protocol's view. It needs no graphics library."""

import numpy as np
from numpy.typing import NDArray

from parlour._turn import Json

Image = NDArray[np.uint8]
Colour = tuple[int, int, int]

BLUE, NAVY, GREEN = (30, 90, 200), (15, 30, 70), (25, 100, 65)
WHITE, RED, YELLOW, BLACK = (245, 245, 240), (215, 45, 45), (250, 215, 90), (20, 20, 20)

# Video encoders want both sides of an image to be a multiple of 16.
CELL = 64
CARD_WIDTH, CARD_HEIGHT, MARGIN = 96, 32, 16
DOT = 4

# The digits from 0 to 9, each three dots wide.
FONT = """
###  #  ### ### # # ### ### ### ### ###
# # ##    #   # # # #   #     # # # # #
# #  #  ### ### ### ### ###   # ### ###
# #  #  #     #   #   # # #   # # #   #
### ### ### ###   # ### ###   # ### ###
"""
DIGITS = np.array([[dot == "#" for dot in f"{row} "] for row in FONT.strip().splitlines()])


def connect4(view: Json, _seat: int, _rules: Json) -> Image:
    """White moves first."""
    cells = np.array([NAVY, WHITE, RED], np.uint8)[view["board"]]
    offsets = np.arange(CELL) - (CELL - 1) / 2
    hole = np.hypot(offsets, offsets[:, None]) < 0.42 * CELL
    image = cells.repeat(CELL, axis=0).repeat(CELL, axis=1)
    image[~np.tile(hole, cells.shape[:2])] = BLUE
    return image


connectx = connect4


def racko(view: Json, _seat: int, rules: Json) -> Image:
    """The rack has its first slot at the bottom, and each card is as far right as it is high.

    Beside it, from the top, are the size of the stock, the top discard and the card that was drawn.
    """
    rack, side = view["rack"], 2 * MARGIN + 3 * CARD_WIDTH
    height = 2 * MARGIN + len(rack) * CARD_HEIGHT
    image = np.full((height, side + CARD_WIDTH + MARGIN, 3), GREEN, np.uint8)
    for row, card in enumerate(reversed(rack)):
        left = MARGIN + 2 * CARD_WIDTH * card // rules["cards"]
        _draw_card(image, MARGIN + row * CARD_HEIGHT, left, card, (WHITE, BLACK))
    piles = {"stock_size": (BLUE, WHITE), "top_discard": (WHITE, RED), "drawn": (YELLOW, BLACK)}
    for row, (key, colours) in enumerate(piles.items()):
        if view[key] is not None:
            _draw_card(image, MARGIN + 2 * row * CARD_HEIGHT, side, view[key], colours)
    return image


def _draw_card(
    image: Image, top: int, left: int, number: int, colours: tuple[Colour, Colour]
) -> None:
    card = image[top : top + CARD_HEIGHT - DOT, left : left + CARD_WIDTH]
    dots = np.hstack([DIGITS[:, 4 * digit : 4 * digit + 4] for digit in map(int, str(number))])
    ink = dots.repeat(DOT, axis=0).repeat(DOT, axis=1)
    card[:] = colours[0]
    card[DOT:, 2 * DOT :][: ink.shape[0], : ink.shape[1]][ink] = colours[1]
