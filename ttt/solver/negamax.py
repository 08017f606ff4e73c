"""The exact search for any rules: negamax with a null window and a transposition table.

A draw scores 0. A win scores 1, and 1 more for each cell that is left free, so a quicker win scores
more. A loss is the negative. The search answers one question: can the mover score a target?
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from functools import lru_cache
from operator import add
from typing import TypeAlias

from ttt.board import Board, cells_of
from ttt.referee import symmetries_of
from ttt.rules import MOST_EXTRA, Rules, cell_for_move, has_extra, overrides
from ttt.solver.lines import OpenLines, is_won_by_lines, open_lines
from ttt.solver.results import result_for
from ttt.solver.search import free_cells

_BYTES_PER_ENTRY = 220  # with the spare room of a dict, and without the digits of the key
_MOST_ENTRIES = 1_000_000  # more would take too long to free when the time is up

# Mirror images seldom meet in a search that can finish on a larger board.
_MOST_MIRRORED_CELLS, _MOST_MIRRORS = 36, 48

# The marks as a number in base 3, under each symmetry. The lowest is the key in the table.
_Images: TypeAlias = tuple[int, ...]

# A call of the search. It yields each call that it makes and is sent the result, so that the depth
# of a game is not held to Python's limit on recursion.
_Call: TypeAlias = Generator["_Call", int | None, int | None]


class Negamax:
    """Searches games of one `Rules`. It calls `visit` for each board, which may raise to stop it.

    What it has proved stays in its table, so a search that is repeated goes on where it stopped.
    """

    def __init__(self, rules: Rules, memory: int, visit: Callable[[], None]) -> None:
        self._rules, self._visit = rules, visit
        self._uses_lines, self._has_extra = is_won_by_lines(rules), has_extra(rules)
        # To play every move before searching any pays if moves leave different numbers of replies,
        # or once a move has been seen to win on the spot. In a misère game none ever does.
        self._tries_every_move = overrides(rules, "legal_moves")
        self._digits = _digits_of(rules)
        self._capacity = min(memory // (_BYTES_PER_ENTRY + rules.cell_count // 4), _MOST_ENTRIES)
        self._bounds: dict[int, tuple[int, int]] = {}  # the least and the most that a mover scores
        self._history = [[0] * rules.move_count for _ in range(3)]  # by player: how moves have done

    def move_that_scores(self, board: Board, target: int) -> int | None:
        """Return a move that scores at least the target, and wins at once if any does."""
        free = free_cells(board)
        if target >= free:
            return self._run(board, target) if target == free else None
        win = None if self._uses_lines else self._run(board, free)
        return self._run(board, target) if win is None else win

    def _run(self, board: Board, target: int) -> int | None:
        lines = open_lines(board) if self._uses_lines else None
        digits = [self._digits[mark][cell] for cell, mark in enumerate(cells_of(board)) if mark]
        start = self._digits[0][board.first]
        images = tuple(map(sum, zip(start, *digits, strict=True)))

        stack, result = [self._search(board, lines, images, target)], None
        while stack:
            try:
                stack.append(stack[-1].send(result))
                result = None
            except StopIteration as call:
                stack.pop()
                result = call.value
        return result

    def _search(self, board: Board, lines: OpenLines | None, images: _Images, target: int) -> _Call:
        # Step 1: a look at the next ply may settle the question, and otherwise orders the moves.
        free, mover, state = free_cells(board), board.turn, board.state
        if lines:
            is_sure, moves = _plan_by_lines(lines, free, target)
        else:
            is_sure, moves = self._plan_by_trying(board, images, free, target)
        if is_sure:
            return moves[0]

        for move in moves:
            # Step 2: find the bounds on what the opponent scores after the move.
            cell = cell_for_move(self._rules, state, move)
            next_images = tuple(map(add, images, self._digits[mover][cell]))
            after, key = self._play(board, move, next_images, free)
            least, most = self._bounds.get(key) or (1 - free, free - 1)

            # Step 3: if they leave the question open, search the replies.
            if least <= -target < most:
                next_lines = lines and lines.after(cell, after)
                if (yield self._search(after, next_lines, next_images, 1 - target)) is None:
                    most = -target
                else:
                    least = 1 - target
                self._store(key, least, most)
            if most <= -target:
                self._history[mover][move] += free * free
                return move
        return None

    def _plan_by_trying(
        self, board: Board, images: _Images, free: int, target: int
    ) -> tuple[bool, Sequence[int]]:
        """Return the moves worth trying, and whether the first is sure to score the target."""
        history, digits = self._history[board.turn], self._digits[board.turn]
        moves = sorted(board.legal_moves, key=history.__getitem__, reverse=True)
        if self._rules.gravity:
            columns = range(self._rules.cols)
            digits = [digits[cell_for_move(self._rules, board.state, move)] for move in columns]

        # Without `extra`, a position can be looked up at less cost than it can be played.
        if not self._has_extra:
            candidates, moves = moves, []
            for move in candidates:
                bounds = self._bounds.get(min(map(add, images, digits[move])))
                if not bounds or bounds[0] <= -target < bounds[1]:
                    moves.append(move)
                elif bounds[1] <= -target:
                    return True, [move]
        if not self._tries_every_move:
            return False, moves

        replies = {}  # how many each move leaves, since the fewest are the quickest to search
        for move in moves:
            after, key = self._play(board, move, map(add, images, digits[move]), free)
            least, most = self._bounds.get(key) or (1 - free, free - 1)
            if most <= -target:
                history[move] += free * free
                return True, [move]
            if least <= -target:
                replies[move] = len(after.legal_moves)
        return False, sorted(replies, key=replies.__getitem__)

    def _play(
        self, board: Board, move: int, next_images: Iterable[int], free: int
    ) -> tuple[Board, int]:
        """Return the next board and its key. If it ends the game, its score is now in the table."""
        self._visit()
        after = board.play(move)
        key = min(next_images) + after.extra
        if after.is_over:
            score = free * result_for(after.turn, after.winner)
            self._store(key, score, score)
            self._tries_every_move |= score < 0
        return after, key

    def _store(self, key: int, least: int, most: int) -> None:
        if len(self._bounds) >= self._capacity:
            self._bounds.clear()
        self._bounds[key] = least, most


def _plan_by_lines(lines: OpenLines, free: int, target: int) -> tuple[bool, Sequence[int]]:
    """Return the moves worth trying, and whether the first is sure to score the target."""
    if wins := lines.winning_moves():
        return True, wins

    # One side attacks: it must win, within so many of its moves. The other need only stop that.
    is_attacking = target > 0
    attack = lines.mine if is_attacking else lines.theirs
    attacks_left = (free - target) // 2 + 1 if is_attacking else (free + target) // 2
    if max(lines.fewest_moves_to_win(attack), 1 + is_attacking) > attacks_left:
        return (False, []) if is_attacking else (True, lines.board.legal_moves)

    if lines.highest_score(free) < target:
        return False, []
    if blocks := lines.forced_blocks():
        return False, blocks if len(blocks) == 1 else []
    if (fork := lines.winning_fork()) is not None:
        return True, [fork]

    # Erdős and Selfridge: a full line weighs 1. If the defender is to move and the potential is
    # less, it stays so while the defender takes the heaviest cell.
    if (potential := lines.potential(attack)) < 1:
        weight, cell = lines.heaviest_cell(attack)
        if not is_attacking:
            return True, [cell]
        if potential + weight < 1:
            return False, []
    return False, lines.by_urgency(lines.defences())


@lru_cache(8)
def _digits_of(rules: Rules) -> list[list[_Images]]:
    """Return what each player's mark on each cell adds to the images, which leave room for `extra`.

    In place of the empty mark's digits stand those that tell who began, by that player.
    """
    mirrors: Sequence[Sequence[int]] = [range(rules.cell_count)]
    if rules.cell_count <= _MOST_MIRRORED_CELLS and not has_extra(rules):
        mirrors = symmetries_of(rules)[:_MOST_MIRRORS]
    unit = MOST_EXTRA + 1
    powers = [unit * 3 ** (cell + 1) for cell in range(rules.cell_count)]
    marks = [
        [tuple(mark * powers[cells[cell]] for cells in mirrors) for cell in range(rules.cell_count)]
        for mark in (1, 2)
    ]
    return [[(unit * first,) * len(mirrors) for first in range(3)], *marks]
