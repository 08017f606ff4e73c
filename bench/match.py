"""Play the engine against OpenSpiel's MCTS bot on 7,7,5, at equal time a move.

Each begins half of the games. Exits with 1 if the engine loses a game that it began.
"""

import argparse
import time
from collections import Counter
from statistics import mean

import pyspiel

from ttt import Board, Player, Rules, agents

RULES = Rules(7, 7, 5)
GAME = pyspiel.load_game("mnk", {"m": RULES.cols, "n": RULES.rows, "k": RULES.k})


def open_spiel_bot(seconds, seed):
    return pyspiel.MCTSBot(
        GAME,
        pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed),
        uct_c=2,
        max_simulations=10**9,
        max_memory_mb=256,
        solve=True,
        seed=seed,
        verbose=False,
        max_wall_clock_time=seconds,
    )


def play(engine_side, seconds, seed, times):
    """Return the engine's result in one game, and add each move's duration to `times`."""
    engine, bot = agents.engine(seconds, seed=seed), open_spiel_bot(seconds, seed)
    board, state = Board(RULES), GAME.new_initial_state()
    while not board.is_over:
        name = "engine" if board.turn is engine_side else "OpenSpiel"
        start = time.perf_counter()
        move = engine(board) if name == "engine" else bot.step(state)
        times[name].append(time.perf_counter() - start)
        board = board.play(move)
        state.apply_action(move)
    return {engine_side: "won", None: "drawn", engine_side.other: "lost"}[board.winner]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=0.05, help="for each move")
    options = parser.parse_args()
    if options.games < 1 or not options.seconds > 0:
        parser.error("--games and --seconds must be positive")

    results = {Player.X: Counter(), Player.O: Counter()}
    times = {"engine": [], "OpenSpiel": []}
    for game in range(options.games):
        side = Player.O if game % 2 else Player.X
        results[side][play(side, options.seconds, game + 1, times)] += 1

    for side, tally in results.items():
        print(f"engine as {side}: won {tally['won']}, drawn {tally['drawn']}, lost {tally['lost']}")
    for name, seconds in times.items():
        print(f"{name}: {mean(seconds):.3f} s a move on average, {max(seconds):.3f} s at most")
    return 1 if results[Player.X]["lost"] else 0


if __name__ == "__main__":
    raise SystemExit(main())
