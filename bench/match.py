"""Play the engine against another at five in a row, with equal time a move.

Each opening is played twice, with the colours swapped. The score counts a draw as half a win.
"""

import argparse
import math
import shlex
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial
from statistics import NormalDist, mean, stdev
from time import perf_counter
from typing import NamedTuple

from ttt import Player, Rules, agents, openings


class Result(NamedTuple):
    points: float
    own_seconds: list[float]
    other_seconds: list[float]


def play(board, side, engine, other):
    seconds = {side: [], side.other: []}
    while not board.is_over:
        start = perf_counter()
        move = (engine if board.turn is side else other)(board)
        seconds[board.turn].append(perf_counter() - start)
        board = board.play(move)
    return Result({side: 1, None: 0.5, side.other: 0}[board.winner], *seconds.values())


def play_both_sides(options, opening, seed):
    results = []
    for side in Player:
        if options.opponent in agents.names(opening.rules):
            opponent = nullcontext(agents.named(options.opponent, seed))
        else:
            opponent = agents.gomocup(shlex.split(options.opponent), options.seconds)
        with opponent as other:
            results.append(play(opening, side, agents.engine(options.seconds), other))
    print(opening.notation, *(result.points for result in results), flush=True)
    return results


def report(pairs):
    games = [game for pair in pairs for game in pair]
    points = [game.points for game in games]
    print(f"won {points.count(1)}, drawn {points.count(0.5)}, lost {points.count(0)}")
    # The two games of an opening are not independent, so each pair is one sample.
    spread = stdev(mean(game.points for game in pair) for pair in pairs) / math.sqrt(len(pairs))
    print(f"score {mean(points):.1%} ± {NormalDist().inv_cdf(0.975) * spread:.1%} (95%)")
    for name in "own", "other":
        seconds = [each for game in games for each in getattr(game, f"{name}_seconds")]
        print(f"{name} moves: {mean(seconds):.3f} s on average, {max(seconds):.3f} s at most")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opponent", help="a Gomocup program's command, or a built-in agent's name")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=0.2, help="for each move")
    parser.add_argument("--size", type=int, default=15, choices=range(8, 27), metavar="8..26")
    parser.add_argument("--exactly", action="store_true", help="an overline does not win")
    parser.add_argument("--jobs", type=int, default=1, help="games at a time, each on one core")
    parser.add_argument("--seed", type=int, default=0, help="chooses the openings")
    parser.add_argument("--moves", type=int, default=4, help="in each opening")
    options = parser.parse_args()
    if options.games < 4 or options.games % 2:
        parser.error("--games must be even, and at least 4")

    rules = Rules(options.size, options.size, 5, exactly=options.exactly)
    starts = openings(rules, options.games // 2, moves=options.moves, seed=options.seed)
    with ProcessPoolExecutor(options.jobs) as pool:
        report(list(pool.map(partial(play_both_sides, options), starts, range(len(starts)))))


if __name__ == "__main__":
    main()
