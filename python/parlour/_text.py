"""Each game as text, from the bot protocol's view."""

from parlour._turn import Json

DISCS = ".WR"


def connect4(view: Json, _seat: int, _rules: Json) -> str:
    """White moves first. Columns have the indices of their actions."""
    indices = [str(index) for index in range(len(view["board"][0]))]
    rows = [indices, *([DISCS[cell] for cell in row] for row in view["board"])]
    return "".join(" ".join(it.rjust(len(indices[-1])) for it in row) + "\n" for row in rows)


connectx = connect4


def racko(view: Json, seat: int, _rules: Json) -> str:
    """Slots have the indices of their actions."""
    lines = [
        f"Seat {seat}, round {view['round']}" + (f", to {it}" if (it := view["decision"]) else ""),
        "action" + "".join(f"{index:3}" for index in range(len(view["rack"]))),
        "card  " + "".join(f"{card:3}" for card in view["rack"]),
        f"drawn {view['drawn'] or '-'}   discard {view['top_discard'] or '-'}   "
        f"stock {view['stock_size']}   totals {' '.join(map(str, view['totals']))}",
    ]
    return "\n".join([*lines, ""])
