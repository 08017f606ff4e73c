"""The positions that an audit asks about, each with its right and wrong answers."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TypeAlias

from ttt._runtime.checks import short_repr
from ttt._runtime.control import as_step
from ttt.backends.chosen import bulk
from ttt.board import Board, as_board
from ttt.geometry import Cells
from ttt.player import Player
from ttt.rules import STANDARD
from ttt.solver import solve

SECONDS_A_BOARD = 60


# A board, its best moves, the moves proved to throw the result away, and the doubtful ones, which
# are not proved while another is proved not to lose. A plain tuple is far quicker to unpack.
ExamQuestion: TypeAlias = tuple[Board, Cells, Cells, Cells]


class PositionSet:
    """Some `questions`. They are every position of the `whole_sides`, if there are any.

    Their `boards` are in the order of asking, and `places` says where each question's is.
    """

    def __init__(
        self, questions: list[ExamQuestion], whole_sides: tuple[Player, ...], fullest_first: bool
    ) -> None:
        self.questions, self.whole_sides = questions, whole_sides
        order = list(range(len(questions)))
        if fullest_first:  # where a search is quickest, so a slow bot answers all that it can
            marks = [board.state.bit_count() for board, _, _, _ in questions]
            order.sort(key=marks.__getitem__, reverse=True)
        self.boards = [questions[i][0] for i in order]
        self.places = sorted(range(len(order)), key=order.__getitem__)
        self.place_of_state = {board.state: place for place, board in enumerate(self.boards)}
        self.scored = sum(1 for _, _, bad, doubtful in questions if bad or doubtful)
        self.has_doubts = any(doubtful for _, _, _, doubtful in questions)


def exam_for(
    side: Player | None, boards: Iterable[Board] | None, *, fullest_first: bool = False
) -> PositionSet:
    """Return the questions on these boards, or else on every 3×3 position, where `side` moves.

    Given boards are asked in their order, unless `fullest_first`.
    """
    sides = tuple(Player) if side is None else (side,)
    if boards is None:
        return _whole_exam(sides)
    questions = []
    for done, board in enumerate(_checked(boards, sides)):
        with as_step(done):
            questions.append(_question(board))
    return PositionSet(questions, (), fullest_first)


@lru_cache(4096)
def known_values(board: Board) -> dict[int, int | None]:
    """Return `values`, kept so that the next agent and the report need no second search."""
    from ttt.proof import values  # every 3×3 position needs none of the search

    return values(board, time_limit=SECONDS_A_BOARD)


def _checked(boards: Iterable[Board], sides: tuple[Player, ...]) -> list[Board]:
    if isinstance(boards, Board | str) or not isinstance(boards, Iterable):
        raise TypeError(f"boards must be a list of Boards, not {short_repr(boards)}")
    distinct = dict.fromkeys(map(as_board, boards))
    for board in distinct:
        if board.is_over:
            raise ValueError(f"there is no move to ask for on {board.notation}: the game is over")
    chosen = [board for board in distinct if board.turn in sides]
    if not chosen:
        raise ValueError(f"boards holds no position with {' or '.join(map(str, sides))} to move")
    return chosen


def _question(board: Board) -> ExamQuestion:
    by_move = known_values(board)
    proved = {move: value for move, value in by_move.items() if value is not None}
    best = max(proved.values(), default=-1)
    good = tuple(move for move, value in proved.items() if value == best)
    return (
        board,
        solve(board).best_moves if board.rules is STANDARD else good,
        tuple(move for move, value in proved.items() if value < best),
        tuple(move for move in by_move if move not in proved and best > -1),
    )


@cache
def _whole_exam(sides: tuple[Player, ...]) -> PositionSet:
    questions = [question for question in _every_question() if question[0].turn in sides]
    return PositionSet(questions, sides, fullest_first=True)


@cache
def _every_question() -> list[ExamQuestion]:
    """Walk the game ply by ply. Reading the scores is several times as fast as asking `analyze`."""
    scores, boards = bulk.scores(), [Board()]
    questions: list[ExamQuestion] = []
    while boards:
        following: dict[int, Board] = {}
        for board in boards:
            state, mark = board.state, int(board.turn)
            score, free, best, bad = scores[state], len(board.legal_moves), [], []
            for cell in board.legal_moves:
                after = state | mark << 2 * cell
                left = -scores[after]
                # Only a move that wins at once scores as many as there are free cells.
                if after not in following and left < free and free > 1:
                    following[after] = board.play(cell)
                if left == score:
                    best.append(cell)
                elif left <= 0 <= score:
                    bad.append(cell)
            questions.append((board, tuple(best), tuple(bad), ()))
        boards = [following[state] for state in sorted(following)]
    return questions
