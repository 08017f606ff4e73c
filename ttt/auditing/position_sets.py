"""The positions that an audit asks about, with their right and wrong answers, and puzzles."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from itertools import filterfalse
from math import lcm
from random import Random
from typing import TypeAlias

from ttt._runtime.checks import at_least, optional_seed, short_repr
from ttt._runtime.control import as_step, checkpoint
from ttt.agents import careless
from ttt.backends.chosen import bulk
from ttt.backends.fast_paths import serves
from ttt.board import Board, as_board, completing_moves
from ttt.errors import OutOfReachError
from ttt.geometry import Cells
from ttt.player import Player, as_player
from ttt.referee import extra_after
from ttt.rules import STANDARD, Rules, as_rules, cell_for_move, overrides
from ttt.solver import engine_nodes_per_millisecond, has_prover, result_for, solve, solver_for
from ttt.solver.search import mirrored_moves

MOST_POSITIONS = 100_000
SECONDS_A_BOARD = 60

# A board, the best value that is proved for a move, the best moves, the values of the moves that
# are proved to be worse, and the moves that cannot be judged. A plain tuple is quickest to unpack.
Question: TypeAlias = tuple[Board, int, Cells, dict[int, int], Cells]


class TooManyPositionsError(ValueError):
    """A game is too large for each of its positions to be asked about."""


class PositionSet:
    """Some `questions`, and their `boards` in the order of asking.

    They are every unfinished position where one of the `whole_sides` moves, if there are any.
    """

    def __init__(
        self, questions: list[Question], whole_sides: tuple[Player, ...], fullest_first: bool
    ) -> None:
        self.questions, self.whole_sides = questions, whole_sides
        order = list(range(len(questions)))
        if fullest_first:  # where a search is quickest, so a slow bot answers all that it can
            marks = [question[0].state.bit_count() for question in questions]
            order.sort(key=marks.__getitem__, reverse=True)
        self.boards = [questions[number][0] for number in order]
        self.places = sorted(range(len(order)), key=order.__getitem__)  # of each question's board
        self.scored = sum(1 for _, _, _, worse, unjudged in questions if worse or unjudged)

    @cached_property
    def right_moves(self) -> list[Cells]:
        """For each question, the moves that are proved to keep the result."""
        return [
            tuple(filterfalse({*worse, *unjudged}.__contains__, board.legal_moves))
            for board, _, _, worse, unjudged in self.questions
        ]

    @cached_property
    def place_of(self) -> dict[Board, int]:
        return {board: place for place, board in enumerate(self.boards)}

    @cached_property
    def branching(self) -> list[int]:
        """For each ply, a number that is a multiple of every position's count of legal moves."""
        rules = self.boards[0].rules
        if serves("core", rules):
            return list(range(rules.cell_count, 0, -1))
        multiples = [1] * rules.cell_count
        for board, *_ in every_question(rules):
            ply = board.state.bit_count()
            multiples[ply] = lcm(multiples[ply], len(board.legal_moves))
        return multiples


@lru_cache(4)
def every_position(rules: Rules, sides: tuple[Player, ...]) -> PositionSet:
    """Return the positions of a game that X began, where one of the `sides` is to move."""
    questions = [question for question in every_question(rules) if question[0].turn in sides]
    if not questions:
        raise ValueError(f"under {rules} there is no position with {_either(sides)} to move")
    return PositionSet(questions, sides, fullest_first=True)


def given_positions(
    boards: Iterable[Board],
    sides: tuple[Player, ...],
    time_limit: float | None = SECONDS_A_BOARD,
    *,
    fullest_first: bool = False,
) -> PositionSet:
    """Return those of the boards where one of the `sides` is to move, each once."""
    if isinstance(boards, Board | str) or not isinstance(boards, Iterable):
        raise TypeError(f"boards must be a list of Boards, not {short_repr(boards)}")
    distinct = dict.fromkeys(map(as_board, boards))
    if over := next((board for board in distinct if board.is_over), None):
        raise ValueError(f"there is no move to ask for on {over.notation}: the game is over")
    questions: list[Question] = []
    for board in distinct:
        if board.turn in sides:
            with as_step(len(questions)):
                questions.append(_searched_question(board, time_limit))
    if not questions:
        raise ValueError(f"boards holds no position with {_either(sides)} to move")
    return PositionSet(questions, (), fullest_first)


def sides_of(side: int | str | None) -> tuple[Player, ...]:
    return tuple(Player) if side is None else (as_player(side, "side"),)


def _either(sides: tuple[Player, ...]) -> str:
    return " or ".join(map(str, sides))


@lru_cache(4096)  # the next agent needs no second search
def _searched_question(board: Board, time_limit: float | None) -> Question:
    from ttt.proof import values  # an audit of every position needs none of the search

    question = _question(board, values(board, time_limit=time_limit))
    if serves("core", board.rules):
        return board, question[1], solve(board).best_moves, question[3], ()
    return question


def _question(board: Board, values: dict[int, int | None]) -> Question:
    proved = {move: value for move, value in values.items() if value is not None}
    best = max(proved.values(), default=-1)
    good = tuple(move for move, value in proved.items() if value == best)
    worse = {move: value for move, value in proved.items() if value < best}
    unjudged = tuple(move for move in values if move not in proved)
    if unjudged and best < 1:  # one of them may be better than the best that is proved
        unjudged += good
    return board, best, good, worse, unjudged


def every_question(rules: Rules) -> list[Question]:
    """Return a question for each unfinished position, the earliest in the game first.

    Raises `TooManyPositionsError`, and soon, if the game has more than `MOST_POSITIONS`.
    """
    return _questions_on_3x3() if serves("core", rules) else _questions_by_minimax(rules)


@lru_cache(2)
def _questions_by_minimax(rules: Rules) -> list[Question]:
    boards, successors = _game_graph(rules)
    values, questions = [0] * len(boards), []
    for number in reversed(range(len(boards))):
        board = boards[number]
        if board.is_over:
            values[number] = result_for(board.turn, board.winner)
        else:
            by_move = zip(board.legal_moves, successors[number], strict=True)
            questions.append(_question(board, {move: -values[after] for move, after in by_move}))
            values[number] = questions[-1][1]
    return questions[::-1]


def _game_graph(rules: Rules) -> tuple[list[Board], list[list[int]]]:
    """Return every position, ply by ply, and for each the numbers of those that its moves lead to.

    A position is counted long before its `Board` is made, which keeps a refusal quick.
    """
    boards = [Board(rules)]
    successors: list[list[int]] = []
    numbers = {(0, 0): 0}  # by state and extra
    arrivals: list[tuple[Board, int]] = []  # a move that leads to each position but the first
    for board in boards:
        checkpoint(0)
        successors.append([])
        for move in board.legal_moves:
            state = board.state | board.turn << 2 * cell_for_move(rules, board.state, move)
            number = numbers.setdefault((state, extra_after(board, move)), len(numbers))
            if number > len(arrivals):
                arrivals.append((board, move))
            successors[-1].append(number)
        if len(numbers) > MOST_POSITIONS:
            raise TooManyPositionsError(
                f"{rules} has more than {MOST_POSITIONS:,} positions, too many to ask about each; "
                "give the boards to ask about, such as those of ttt.puzzles"
            )
        if len(boards) < len(numbers):
            boards.append(Board.play(*arrivals[len(boards) - 1]))
    return boards, successors


@cache
def _questions_on_3x3() -> list[Question]:
    """Read the solver's table of scores, which is several times as fast as the general way."""
    scores, boards = bulk.scores(), [Board()]
    questions: list[Question] = []
    while boards:
        following: dict[int, Board] = {}
        for board in boards:
            state, mark = board.state, int(board.turn)
            score, free, best, worse = scores[state], len(board.legal_moves), [], {}
            for cell in board.legal_moves:
                after = state | mark << 2 * cell
                left = -scores[after]
                # Only a move that wins at once scores as many as there are free cells.
                if after not in following and left < free and free > 1:
                    following[after] = board.play(cell)
                if left == score:
                    best.append(cell)
                elif left <= 0 <= score:
                    worse[cell] = -1 if left else 0
            questions.append((board, (score > 0) - (score < 0), tuple(best), worse, ()))
        boards = [following[state] for state in sorted(following)]
    return questions


# A puzzle is a position in which the choice of a move matters.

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
    rules, n = as_rules(rules), at_least(0, n, "n")
    sides, seed = sides_of(side), optional_seed(seed)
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
