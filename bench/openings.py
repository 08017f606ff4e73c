"""Starting positions for self-play."""

from ttt import Board


def scattered(rules, marks, random):
    """Return a board with a few marks at random in a square of 5×5 cells that lies anywhere."""
    top, left = random.randrange(rules.rows - 4), random.randrange(rules.cols - 4)
    cells = [(top + down) * rules.cols + left + right for down in range(5) for right in range(5)]
    return Board.from_moves(random.sample(cells, marks), rules)
