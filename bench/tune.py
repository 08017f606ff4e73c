"""Tune the engine's weights by self-play. Fitting needs PyTorch.

`play` adds the built engine's games to a file. `fit` reads such files and rewrites
csrc/engine/weights.c, or with --ultimate csrc/ultimate/weights.c. Build again and repeat, since
better weights play more informative games.
"""

import argparse
import json
from itertools import islice
from pathlib import Path
from random import Random

import ultimate_games

from ttt import Board, Rules
from ttt.backends import LOGIT, PROVED
from ttt.backends.c import ultimate
from ttt.backends.c.engine import new_search
from ttt.board import cells_of

# The share of games for each (side, k). A few other games keep the network useful beyond gomoku.
BOARD_SHARES = {
    (15, 5): 80,
    (20, 5): 4,
    (26, 5): 1,
    (11, 5): 5,
    (8, 5): 3,
    (6, 4): 4,
    (9, 4): 2,
    (13, 6): 1,
}
MAX_PLIES = 80


def random_opening(rules, marks, random):
    """Return a board with a few marks at random in a square of 5×5 cells that lies anywhere."""
    top, left = random.randrange(rules.rows - 4), random.randrange(rules.cols - 4)
    cells = [(top + down) * rules.cols + left + right for down in range(5) for right in range(5)]
    return Board.from_moves(random.sample(cells, marks), rules)


def self_play(board, search, nodes, random):
    """Return a game, with the score and the best move that the search found for each turn."""
    game = {
        "side": board.rules.rows,
        "k": board.rules.k,
        "start": list(cells_of(board)),
        "turns": [],
    }
    while not board.is_over and len(game["turns"]) < MAX_PLIES:
        seed = random.getrandbits(64)
        found = search(cells_of(board), board.turn, seed, lambda done, _: max(nodes - done, 0))
        # The search meets many positions that good play never reaches. A side that is far ahead
        # explores most, so that the game stays open.
        explores = random.random() < (0.3 if found.score > 1.5 * LOGIT else 0.08)
        move = random.choice(found.ranking[:12]) if explores else found.ranking[0]
        game["turns"].append((int(board.turn), move, found.ranking[0], found.score))
        if found.score > PROVED and len(found.ranking) == 1:
            break
        board = board.play(move)
    return game


def games_of_gomoku(nodes, random):
    searches = {(n, k): new_search(Rules(n, n, k), 64 * nodes) for n, k in BOARD_SHARES}
    while True:
        ((side, k),) = random.choices(list(BOARD_SHARES), BOARD_SHARES.values())
        board = random_opening(Rules(side, side, k), random.randint(2, k + 1), random)
        yield self_play(board, searches[side, k], nodes, random)


def games_of_ultimate(nodes, random):
    search = ultimate.new_search(1000 * nodes)
    while True:
        yield ultimate_games.self_play(search, nodes, random)


def play(options):
    random = Random(options.seed)
    games = (games_of_ultimate if options.ultimate else games_of_gomoku)(options.nodes, random)
    with options.file.open("a") as file:
        for game in islice(games, options.games):
            print(json.dumps(game), file=file, flush=True)


def fit(options):
    import fitting
    import ultimate_fitting

    games = [json.loads(line) for file in options.files for line in file.read_text().splitlines()]
    (ultimate_fitting if options.ultimate else fitting).write_weights(games)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ultimate", action="store_true", help="tune that engine, not gomoku's")
    commands = parser.add_subparsers(required=True)
    playing, fitting = commands.add_parser("play"), commands.add_parser("fit")
    playing.add_argument("file", type=Path)
    playing.add_argument("--games", type=int, default=20_000)
    playing.add_argument("--nodes", type=int, default=3000, help="for each move")
    playing.add_argument("--seed", type=int)
    playing.set_defaults(run=play)
    fitting.add_argument("files", type=Path, nargs="+")
    fitting.set_defaults(run=fit)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
