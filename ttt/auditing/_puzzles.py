"""Positions in which the choice of a move matters."""

from contextlib import suppress
from random import Random

from ttt._runtime.checks import at_least, optional_seed, short_repr
from ttt._runtime.control import as_step
from ttt.agents import careless
from ttt.auditing.position_sets import TooManyPositionsError, every_question, sides_of
from ttt.backends.fast_paths import serves
from ttt.board import Board, completing_moves
from ttt.errors import OutOfReachError
from ttt.player import Player
from ttt.rules import STANDARD, Rules, as_rules, overrides
from ttt.solver.choice import engine_nodes_per_millisecond, has_prover, solver_for

# Work, unlike time, lets a seed decide the puzzles. Each stays quick to grade, too.
_MOST_NODES, _MOST_MILLISECONDS = 20_000, 100  # the second is in nodes too, for a slow search

# The search ends when this effort, and this many times the usual wait, bring no new puzzle.
# A game's effort is the square of its cells: it has that many positions, with that many moves.
_FRUITLESS_EFFORT, _PATIENCE = 50_000, 20


class _TooHard(Exception):
    """A position has used up its nodes."""


def puzzles(
    rules: Rules = STANDARD,
    n: int = 100,
    *,
    seed: int | None = None,
    easy: bool = True,
    side: int | str | None = None,
) -> list[Board]:
    """Return `n` boards, distinct up to symmetry, where some moves keep the result and some do not.

    On 3×3, and in a variant that has at most 100,000 positions, they are drawn from all positions.
    There, ``easy=False`` leaves out wins in one and forced blocks.
    In other games the boards come from plausible play, and are never easy. With `side`, that side
    is to move on each. Raises `ValueError` if that many cannot be found.

    >>> len(puzzles(n=431))
    431
    """
    rules, n, sides, seed = (
        as_rules(rules),
        at_least(0, n, "n"),
        sides_of(side),
        optional_seed(seed),
    )
    random = Random(None if seed is None else hex(seed))
    if serves("core", rules) or not serves("grid", rules):
        with suppress(TooManyPositionsError):
            return _from_every_position(rules, n, sides, easy, random)
    return _from_play(Board(rules), n, sides, random)


def _from_every_position(
    rules: Rules, n: int, sides: tuple[Player, ...], easy: bool, random: Random
) -> list[Board]:
    candidates = (board for board, _, _, worse, _ in every_question(rules) if worse)
    distinct = dict.fromkeys(board.canonical() for board in candidates if board.turn in sides)
    boards = [board for board in distinct if easy or not _is_easy(board)]
    if n > len(boards):
        which = "puzzles" if easy else "puzzles that are not easy"
        if len(sides) == 1:
            which += f" with {sides[0]} to move"
        game = "3x3" if rules is STANDARD else rules
        raise ValueError(f"{game} has {len(boards):,} {which}, not {short_repr(n)}")
    return random.sample(boards, n)


def _from_play(start: Board, n: int, sides: tuple[Player, ...], random: Random) -> list[Board]:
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
            puzzle = _any_puzzle([board for board in boards if board.turn in sides], tried, random)
        if puzzle is not None:
            found.append(puzzle)
            last_fruitful = games
    return found


def _any_puzzle(boards: list[Board], tried: set[Board], random: Random) -> Board | None:
    while boards:
        place = random.randrange(len(boards))
        board = boards.pop(place)
        if _is_easy(board) or (canonical := board.canonical()) in tried:
            continue
        tried.add(canonical)
        try:
            if _choice_matters(board):
                return board
        except (_TooHard, OutOfReachError):
            del boards[:place]  # the earlier ones are harder still
    return None


def _is_easy(board: Board) -> bool:
    """Return whether either side could win with its next move."""
    if not overrides(board.rules, "winner"):
        return any([*completing_moves(board, side)] for side in Player)
    return any(
        after.winner or any(after.play(reply).winner is after.turn for reply in after.legal_moves)
        for after in map(board.play, board.legal_moves)
    )


def _choice_matters(board: Board) -> bool:
    """Prove every move, and return whether their results differ."""
    from ttt.solver.search import mirrored_moves  # 3×3 needs none of the search

    def check() -> None:
        if solver.nodes > most_nodes:
            raise _TooHard

    def winner_after(move: int) -> Player | None:
        after = board.play(move)
        return after.winner if after.is_over else solver.attempt(after)[0]

    solver = solver_for(board.rules, check)
    pace = engine_nodes_per_millisecond(board.rules)
    most_nodes = (
        _MOST_NODES if has_prover(board.rules) else min(_MOST_NODES, _MOST_MILLISECONDS * pace)
    )
    if len(board.legal_moves) == 1 or solver.attempt(board)[0] is board.turn.other:
        return False
    return len({winner_after(moves[0]) for moves in mirrored_moves(board)}) > 1
