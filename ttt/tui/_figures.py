"""The large X and O, side by side, for each height of cell."""

from ttt.player import Player

_BLOCKS = {
    6: """
▄▄       ▄▄|   ▄▄▄▄▄   |
▀██▄   ▄██▀| ▄██▀▀▀██▄ |
  ▀██▄██▀  |██▀     ▀██|
  ▄██▀██▄  |██▄     ▄██|
▄██▀   ▀██▄| ▀██▄▄▄██▀ |
▀▀       ▀▀|   ▀▀▀▀▀   |""",
    5: """
▄▄     ▄▄|  ▄▄▄▄▄  |
 ▀█▄ ▄█▀ |▄█▀   ▀█▄|
   ███   |██     ██|
 ▄█▀ ▀█▄ |▀█▄   ▄█▀|
▀▀     ▀▀|  ▀▀▀▀▀  |""",
    4: """
▄▄   ▄▄|  ▄▄▄  |
 ▀█▄█▀ |▄█▀ ▀█▄|
 ▄█▀█▄ |▀█▄ ▄█▀|
▀▀   ▀▀|  ▀▀▀  |""",
    3: """
▀▄ ▄▀|▄▀▀▀▄|
 ▄▀▄ |█   █|
▀   ▀| ▀▀▀ |""",
    2: """
▀▄▄▀|▄▀▀▄|
▄▀▀▄|▀▄▄▀|""",
}

_LETTERS = {
    4: """
XX     XX|  OOOOO  |
  XX XX  |OO     OO|
  XX XX  |OO     OO|
XX     XX|  OOOOO  |""",
    3: """
X   X| OOO |
  X  |O   O|
X   X| OOO |""",
}


def figure(player: Player, height: int, *, blocks: bool) -> list[str]:
    """Return the rows of a mark for a cell of that height. Without `blocks` they are ASCII."""
    art = _BLOCKS.get(height) if blocks else _LETTERS.get(min(height, 4))
    if art is None:
        return [str(player)]
    return [row.split("|")[player is Player.O] for row in art.splitlines()[1:]]
