"""The exact search for every game that no prover knows.

A search to the end of the game can lose itself in a large tree and miss a short win. So it takes
turns with a search for short wins, and each turn is longer than the last.
"""

import math
from collections.abc import Callable, Generator, Iterable, Sequence
from functools import lru_cache
from operator import add
from typing import TypeAlias

from ttt.backends import LOGIT, MOST_FREE, PROVED, SearchResult
from ttt.board import Board, cells_of
from ttt.errors import OutOfReachError
from ttt.referee import symmetries_of
from ttt.rules import MOST_EXTRA, Rules, cell_for_move, has_extra, overrides
from ttt.solver import engine_search_for, result_for
from ttt.solver.engine_searches import NODES_PER_MILLISECOND, BoardSearch, on_boards
from ttt.solver.lines import OpenLines, is_won_by_lines, open_lines
from ttt.solver.search import MOST_IN_PLAY, Result, Searcher, count_free, has_in_play_at_most

_ENDGAME = 25  # with no more cells in play, an attempt goes on to the result

# Efforts are in milliseconds' worth of nodes, so the clock has no say in the result of an attempt.
# Alpha-beta gives up after each of these unless one side leads by so much, and a quiet position
# thus costs little.
_HURDLES = ((8, 0.5 * LOGIT), (32, LOGIT), (128, 2 * LOGIT), (512, 3 * LOGIT), (2048, PROVED))
_EXHAUSTIVE_EFFORT, _SHORT_EFFORT = 32, 8
_GROWTH = 4  # of all those, from one attempt at a board to the next

_NODES_A_SLICE = 16
_MOST_ENGINE_MEMORY = 32 << 20  # for each of the two searches in C

# The first of the values asked for that the mover can reach, or else -1, and a move that does.
_Reached: TypeAlias = tuple[int, int | None]


class GeneralSearcher(Searcher):
    """Knows a game only through `Board`, and through its lines if they decide it."""

    nodes_per_millisecond = NODES_PER_MILLISECOND

    _negamax: "Negamax | None" = None
    _alpha_beta: BoardSearch | None = None
    _has_exhausted = False  # if one board's tree was small enough, the next may be too

    @property
    def _engine_memory(self) -> int:
        return min(self._memory // 4, _MOST_ENGINE_MEMORY)

    def winning_move(self, board: Board, within: int | None = None) -> int | None:
        if within is None:
            return self._persist(board, [1])[1]
        return self._move_that_scores(board, max(count_free(board) - within + 1, 1))

    def saving_move(self, board: Board, within: int | None = None) -> int | None:
        if within is None:
            return self._persist(board, [0])[1]
        return self._move_that_scores(board, min(within - count_free(board), 0))

    def verdict(self, board: Board) -> Result:
        return _result(board, self._persist(board, [1, 0]))

    def attempt(self, board: Board) -> Result:
        if has_in_play_at_most(_ENDGAME, board):
            return self.verdict(board)
        if reached := self._try(board, [1, 0]):
            return _result(board, reached)
        raise OutOfReachError(
            "no win by threats was found for either side; with a time limit the search goes on"
        )

    def close(self) -> None:
        self._negamax = self._alpha_beta = None

    def _persist(self, board: Board, values: Sequence[int]) -> _Reached:
        while not (reached := self._try(board, values)):
            pass
        return reached

    def _try(self, board: Board, values: Sequence[int]) -> _Reached | None:
        scale = _GROWTH ** self._failures[board]
        effort = scale * _EXHAUSTIVE_EFFORT
        if count_free(board) <= _ENDGAME or self._has_exhausted:
            reached = self._exhaust(board, values, effort) or self._seek_forced_win(board, scale)
        else:
            reached = self._seek_forced_win(board, scale)
            if not reached and has_in_play_at_most(MOST_IN_PLAY, board):
                reached = self._exhaust(board, values, effort)
            elif not reached and scale > 1:  # it can hardly finish, so it gets little time
                reached = self._exhaust(board, values, effort / _GROWTH**2)
        if not reached:
            self._failures[board] += 1
        return reached

    def _exhaust(self, board: Board, values: Sequence[int], effort: float) -> _Reached | None:
        with self.at_most(effort * NODES_PER_MILLISECOND):
            tries = ((value, self._move_that_scores(board, value)) for value in values)
            reached = next((each for each in tries if each[1] is not None), (-1, None))
            self._has_exhausted = True
            return reached
        return None

    def _deepen(self, board: Board, scale: int) -> _Reached | None:
        """Look for a win of either side, one ply further at a time."""
        # A win in one is never missed, however many moves there are.
        with self.at_most(scale * _SHORT_EFFORT * NODES_PER_MILLISECOND + len(board.legal_moves)):
            for plies in range(1, count_free(board) + 1):
                if (move := self.winning_move(board, plies)) is not None:
                    return 1, move
                if self.saving_move(board, plies) is None:
                    return -1, None
        return None

    def _seek_forced_win(self, board: Board, scale: int) -> _Reached | None:
        if not is_won_by_lines(board.rules) or count_free(board) <= _ENDGAME:
            return self._deepen(board, scale)
        hurdles = [(scale * effort, lead) for effort, lead in _HURDLES]
        self._alpha_beta = self._alpha_beta or engine_search_for(board.rules, self._engine_memory)
        found = self._run(self._alpha_beta, board, hurdles)
        return _reached(found) if abs(found.score) > PROVED else None

    def _run(
        self, search: BoardSearch, board: Board, hurdles: Sequence[tuple[float, float]]
    ) -> SearchResult:
        nodes_before, pace = self.nodes, self.nodes_per_millisecond

        def callback(nodes: int, score: int) -> int:
            self._report(nodes_before + nodes)
            is_quiet = any(nodes >= time * pace and abs(score) < lead for time, lead in hurdles)
            return 0 if is_quiet else pace

        found = search(board, self._failures[board], callback)
        self.nodes = nodes_before + found.nodes
        return found

    def _move_that_scores(self, board: Board, target: int) -> int | None:
        self._report(self.nodes)
        if not self._negamax:
            memory = self._memory - 2 * self._engine_memory
            self._negamax = Negamax(board.rules, memory, self._visit)
        return self._negamax.move_that_scores(board, target)

    def _visit(self) -> None:
        self.nodes += 1
        if not self.nodes % _NODES_A_SLICE:
            self._report(self.nodes)


class ThreatSearcher(GeneralSearcher):
    """Uses the C engine's searches to learn who wins, and the general one to learn how soon."""

    nodes_per_millisecond = Searcher.nodes_per_millisecond

    _exhaustive: BoardSearch | None = None

    def close(self) -> None:
        super().close()
        self._exhaustive = None

    def _exhaust(self, board: Board, values: Sequence[int], effort: float) -> _Reached | None:
        if (free := count_free(board)) > MOST_FREE:
            return super()._exhaust(board, values, effort)
        if not self._exhaustive:
            from ttt.backends.c.engine import new_exhaustive_search

            self._exhaustive = on_boards(new_exhaustive_search(board.rules, self._engine_memory))
        hurdles = [(effort, math.inf)] if free > _ENDGAME else []
        if not (found := self._run(self._exhaustive, board, hurdles)).ranking:
            return None
        value, move = _reached(found)
        return (value, move) if value >= values[-1] else (-1, None)


def _reached(found: SearchResult) -> _Reached:
    return (-1, None) if found.score < 0 else (min(found.score, 1), found.ranking[0])


def _result(board: Board, reached: _Reached) -> Result:
    value, move = reached
    return {1: board.turn, 0: None, -1: board.turn.other}[value], move


# The search to the end is negamax with a null window and a transposition table.
#
# A draw scores 0. A win scores 1, and 1 more for each cell that is left free, so a quicker win
# scores more. A loss is the negative. The search answers one question: can the mover score a
# target?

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
        free = count_free(board)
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
        free, mover, state = count_free(board), board.turn, board.state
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
