"""Play the engine at ultimate tic-tac-toe against a CodinGame program, or OpenSpiel's MCTS.

Every game starts from the empty board, as CodinGame's protocol requires, and the colours alternate.
"""

import argparse
import statistics
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial
from time import perf_counter

from ttt import Board, Player, agents
from ttt.variants import Ultimate


class OpenSpielMCTS:
    """Its C++ search with random playouts. There a free move is a board and then a cell."""

    def __init__(self, seconds, seed):
        import pyspiel

        game = pyspiel.load_game("ultimate_tic_tac_toe")
        self._state, self._board = game.new_initial_state(), Board(Ultimate())
        evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
        self._bot_of = partial(pyspiel.MCTSBot, game, evaluator, 1.4)
        self._seconds, self._seed, self._simulations = seconds, seed, 1000

    def __call__(self, board):
        for move in self._board.legal_moves:
            if self._board.play(move) == board:
                self._follow(move)
                break
        start, small = perf_counter(), board.extra - 1
        search = self._bot_of(self._simulations, 1000, True, self._seed, False).mcts_search
        node = search(self._state).best_child()
        if not board.extra:
            small, after = node.action, self._state.child(node.action)
            node = node.best_child() if node.children else search(after).best_child()
        # It has no clock, so its budget follows its speed. A proof may end a search early.
        scale = min(self._seconds / (perf_counter() - start), 2)
        self._simulations = min(int(scale * self._simulations), 50_000)
        move = small // 3 * 27 + small % 3 * 3 + node.action // 3 * 9 + node.action % 3
        self._follow(move)
        return move

    def _follow(self, move):
        row, col = divmod(move, 9)
        if not self._board.extra:
            self._state.apply_action(row // 3 * 3 + col // 3)
        self._state.apply_action(row % 3 * 3 + col % 3)
        self._board = self._board.play(move)


def play(options, number):
    """Return the engine's points, the moves, and each side's seconds for each of its moves."""
    board, side = Board(Ultimate(most_boards=bool(options.program))), list(Player)[number % 2]
    if options.program:
        # The program keeps its own clock. A stall of the machine must not end the match.
        opponent = agents.codingame([options.program], time_limit=10)
    else:
        opponent = nullcontext(OpenSpielMCTS(options.seconds, number))
    with opponent as other:
        players = {side: agents.engine(options.seconds, seed=number), side.other: other}
        moves, times = [], {side: [], side.other: []}
        while not board.is_over:
            start = perf_counter()
            moves.append(players[board.turn](board))
            times[board.turn].append(perf_counter() - start)
            board = board.play(moves[-1])
    return 0.5 if board.is_draw else board.winner is side, tuple(moves), *times.values()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", help="without one, OpenSpiel plays")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=0.09, help="for each move")
    parser.add_argument("--jobs", type=int, default=1, help="games at once")
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        results = list(pool.map(partial(play, options), range(options.games)))
    points, games, own_times, other_times = zip(*results, strict=True)
    pairs = [(x + o) / 2 for x, o in zip(points[::2], points[1::2], strict=False)]
    margin = 1.96 * statistics.stdev(pairs) / len(pairs) ** 0.5
    print(f"won {points.count(1)}, drawn {points.count(0.5)}, lost {points.count(0)}")
    print(
        f"score {statistics.mean(pairs):.1%} ± {margin:.1%}, in {len(set(games))} different games"
    )
    print(f"as X {statistics.mean(points[::2]):.1%}, as O {statistics.mean(points[1::2]):.1%}")
    for name, times in ("ttt", own_times), ("the other", other_times):
        print(f"{name}: {1000 * statistics.mean(t for game in times for t in game):.0f} ms a move")


if __name__ == "__main__":
    main()
