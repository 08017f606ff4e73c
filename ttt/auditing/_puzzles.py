"""Positions in which the choice of a move matters."""

from random import Random

from ttt._runtime.checks import at_least, optional_seed, short_repr
from ttt._runtime.control import as_step
from ttt.agents import careless
from ttt.auditing.questions import exam_for
from ttt.backends.fast_paths import require_solvable
from ttt.board import Board, completing_moves
from ttt.player import Player
from ttt.rules import STANDARD, Rules, as_rules
from ttt.solver.choice import solver_for

# Work, unlike time, lets a seed decide the puzzles. Each stays quick to grade, too.
_MOST_NODES = 20_000

# The search ends when this effort, and this many times the usual wait, bring no new puzzle.
# A game's effort is the square of its cells: it has that many positions, with that many moves.
_FRUITLESS_EFFORT, _PATIENCE = 50_000, 20


class _TooHard(Exception):
    """A position has used up its nodes."""


def puzzles(
    rules: Rules = STANDARD, n: int = 100, *, seed: int | None = None, easy: bool = True
) -> list[Board]:
    """Return `n` boards, distinct up to symmetry, where some moves keep the result and some do not.

    Wins in one and forced blocks are `easy`, and only 3×3 offers them. Beyond it the boards come
    from plausible play. Raises `ValueError` beyond 64 cells, or if there are not that many.

    >>> len(puzzles(n=431))
    431
    """
    rules, n = as_rules(rules), at_least(0, n, "n")
    require_solvable(rules, "puzzles", "ttt.audit with boards of your own")
    seed, start = optional_seed(seed), Board(rules)
    random = Random(None if seed is None else hex(seed))
    if start.rules is not STANDARD:
        return _from_play(start, n, random)
    questions = exam_for(side=None, boards=None).questions
    boards = list({board.canonical(): None for board, _, bad_moves, _ in questions if bad_moves})
    if not easy:
        boards = [board for board in boards if not _has_threat(board)]
    if n > len(boards):
        which = "puzzles" if easy else "puzzles that are not easy"
        raise ValueError(f"3x3 has {len(boards)} {which}, not {short_repr(n)}")
    return random.sample(boards, n)


def _from_play(start: Board, n: int, random: Random) -> list[Board]:
    """Take at most one puzzle from each game, so that they do not resemble each other."""
    found: list[Board] = []
    tried: set[Board] = set()
    games = last_fruitful = 0
    while len(found) < n:
        wait, usual_wait = games - last_fruitful, last_fruitful / max(1, len(found))
        if wait > _FRUITLESS_EFFORT / len(start) ** 2 + _PATIENCE * usual_wait:
            raise ValueError(
                f"{games:,} games on {start.rules} led to only {len(found):,} puzzles, "
                f"not {short_repr(n)}"
            )
        # Where lines are long, sound play blocks them all, and only slips lead to a puzzle.
        rate = min(max(wait, usual_wait - 1) / 10, 0.8)
        player = careless("medium", rate, random.getrandbits(64))
        boards = [start]
        while not (board := boards[-1].play(player(boards[-1]))).is_over:
            boards.append(board)
        games += 1
        with as_step(len(found)):
            puzzle = _any_puzzle(boards, tried, random)
        if puzzle is not None:
            found.append(puzzle)
            last_fruitful = games
    return found


def _any_puzzle(boards: list[Board], tried: set[Board], random: Random) -> Board | None:
    while boards:
        place = random.randrange(len(boards))
        board = boards.pop(place)
        if _has_threat(board) or (canonical := board.canonical()) in tried:
            continue
        tried.add(canonical)
        try:
            if _choice_matters(board):
                return board
        except _TooHard:
            del boards[:place]  # the earlier ones are harder still
    return None


def _has_threat(board: Board) -> bool:
    """Return whether either side could complete a line with its next move."""
    return any([*completing_moves(board, side)] for side in Player)


def _choice_matters(board: Board) -> bool:
    """Prove every move, and return whether their results differ."""
    from ttt.solver.search import mirrored_moves  # 3×3 needs none of the search

    def check() -> None:
        if judge.nodes > _MOST_NODES:
            raise _TooHard

    judge = solver_for(board.rules, check)
    if len(board.legal_moves) == 1 or judge.verdict(board)[0] is board.turn.other:
        return False
    return len({judge.verdict(board.play(moves[0]))[0] for moves in mirrored_moves(board)}) > 1
