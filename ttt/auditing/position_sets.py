"""The positions that an audit asks about, each with its right and wrong answers."""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import filterfalse
from math import lcm
from typing import TypeAlias

from ttt._runtime.checks import short_repr
from ttt._runtime.control import as_step, checkpoint
from ttt.backends.chosen import bulk
from ttt.backends.fast_paths import serves
from ttt.board import Board, as_board
from ttt.geometry import Cells
from ttt.player import Player, as_player
from ttt.referee import extra_after
from ttt.rules import Rules, cell_for_move
from ttt.solver import result_for, solve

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
