"""The general engine's two ways to rank moves where no proof is to be had.

Alpha-beta serves games that are won by lines, since those give it an estimate. Monte Carlo tree
search serves the others, and needs to know nothing of a game.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import TypeAlias

from ttt.backends import LOGIT, PROVED, WIN, NodeCallback, Search, SearchResult
from ttt.board import Board, cells_of
from ttt.player import Player
from ttt.rules import cell_for_move
from ttt.solver.lines import OpenLines, open_lines
from ttt.solver.search import count_free

NODES_PER_MILLISECOND = 40

# Takes an unfinished board, a seed that breaks ties, and what tells it how long to go on.
BoardSearch: TypeAlias = Callable[[Board, int, NodeCallback], SearchResult]

_WIDTH = 7  # the moves that alpha-beta tries in a position, unless all of them lose
_FOURS_PAST_HORIZON, _FOURS_A_PLY = 2, 2  # how long a series of fours it looks for
_DEEPEST = 40  # plies, which keeps alpha-beta far from Python's limit on recursion
_HIGHEST_ESTIMATE = 4000

_EXPLORATION = 0.25
_RAVE_VISITS = 50  # after so many visits, a move's own results count as much as its others
_MOST_TREE_MOVES = 200_000  # which holds the tree to about 50 MiB


def on_boards(search: Search) -> BoardSearch:
    """Adapt a search in C, which takes the cells and the mover."""
    return lambda board, seed, callback: search(cells_of(board), board.turn, seed, callback)


def alpha_beta(board: Board, seed: int, callback: NodeCallback) -> SearchResult:
    return _AlphaBeta(callback).deepen(open_lines(board), Random(seed))


def monte_carlo(board: Board, seed: int, callback: NodeCallback) -> SearchResult:
    return _MonteCarlo(callback).grow(board, Random(seed))


class _Stopped(Exception):
    """The callback has said to stop."""


class _Counted:
    """A search that counts the boards that it makes, and asks its callback for more."""

    def __init__(self, callback: NodeCallback) -> None:
        self._callback = callback
        self._nodes = self._allowed_nodes = self._score = 0

    def _play(self, board: Board, move: int) -> Board:
        self._visit()
        return board.play(move)

    def _visit(self) -> None:
        if self._nodes >= self._allowed_nodes:
            if not (more := self._callback(self._nodes, self._score)):
                raise _Stopped
            self._allowed_nodes = self._nodes + more
        self._nodes += 1


class _AlphaBeta(_Counted):
    """Its wins and losses are proofs: it skips moves only once it has one not known to lose."""

    def deepen(self, root: OpenLines, random: Random) -> SearchResult:
        if wins := root.winning_moves():
            return SearchResult(WIN - 1, wins[:1], wins[:1], 0)
        blocks = root.forced_blocks()
        if not blocks and (fork := root.winning_fork()) is not None:
            return SearchResult(WIN - 3, [fork], [fork], 0)
        ranking = list(blocks[:1] or root.defences() or root.board.legal_moves)
        random.shuffle(ranking)
        ranking = root.by_urgency(ranking)
        self._score, line = _estimate(root), ranking[:1]
        self._failures: dict[int, int] = {}
        with suppress(_Stopped):
            for depth in range(1, min(count_free(root.board), _DEEPEST) + 1):
                if fours := self._win_by_fours(root, depth):
                    return SearchResult(WIN - len(fours) - 2, fours[:1], fours, self._nodes)
                self._score, line = self._best_of(root, ranking, -WIN, WIN, depth, 0)
                ranking.sort(key=lambda move: move != line[0])
                if abs(self._score) > PROVED:
                    break
        return SearchResult(self._score, ranking, line, self._nodes)

    def _search(
        self, lines: OpenLines, alpha: int, beta: int, depth: int, ply: int
    ) -> tuple[int, list[int]]:
        if wins := lines.winning_moves():
            return WIN - ply - 1, wins[:1]
        if ply >= _DEEPEST:
            return _estimate(lines), []
        if blocks := lines.forced_blocks():
            if len(blocks) > 1:
                return ply + 2 - WIN, []
            return self._after(lines, blocks[0], alpha, beta, depth, ply)  # which costs no depth
        if line := self._win_by_fours(lines, depth):
            return WIN - ply - len(line) - 2, line
        if depth <= 0:
            return _estimate(lines), []
        return self._best_of(lines, lines.by_urgency(lines.defences()), alpha, beta, depth, ply)

    def _win_by_fours(self, lines: OpenLines, depth: int) -> list[int]:
        most = min(_FOURS_PAST_HORIZON + _FOURS_A_PLY * depth, _DEEPEST)
        return lines.win_by_fours(most, self._failures, self._visit)

    def _best_of(
        self, lines: OpenLines, moves: Sequence[int], alpha: int, beta: int, depth: int, ply: int
    ) -> tuple[int, list[int]]:
        best, best_line = ply + 1 - WIN, list(moves[:1])
        for rank, move in enumerate(moves):
            score, line = self._after(lines, move, max(alpha, best), beta, depth - 1, ply)
            if score > best:
                best, best_line = score, line
            if best >= beta or best > PROVED or (rank + 1 >= _WIDTH and best > -PROVED):
                break
        return best, best_line

    def _after(
        self, lines: OpenLines, move: int, alpha: int, beta: int, depth: int, ply: int
    ) -> tuple[int, list[int]]:
        board = lines.board
        if (after := self._play(board, move)).is_over:
            return 0, [move]  # a draw, since a win was seen before any move was tried
        following = lines.after(cell_for_move(board.rules, board.state, move), after)
        score, line = self._search(following, -beta, -alpha, depth, ply + 1)
        return -score, [move, *line]


def _estimate(lines: OpenLines) -> int:
    return max(-_HIGHEST_ESTIMATE, min(lines.estimate(), _HIGHEST_ESTIMATE))


class _Node:
    """The games in which a move was made, and the mover's points from them: 1 for each win."""

    __slots__ = ("games", "later_games", "later_points", "points", "replies")

    def __init__(self) -> None:
        self.games, self.points = 0, 0.0
        # Rapid action value estimation (RAVE) also counts the games in which it was made later.
        self.later_games, self.later_points = 2, 1.0
        self.replies: dict[int, _Node] = {}

    def promise(self, log_games: float) -> float:
        trust = self.games / (self.games + _RAVE_VISITS)
        own, later = (self.points + 0.5) / (self.games + 1), self.later_points / self.later_games
        curiosity = _EXPLORATION * math.sqrt(log_games / (self.games + 1))
        return trust * own + (1 - trust) * later + curiosity


class _MonteCarlo(_Counted):
    """Plays random games, and more of them after the moves that have done well. Proves nothing."""

    def grow(self, board: Board, random: Random) -> SearchResult:
        self._random, self._room = random, _MOST_TREE_MOVES
        self._expand(root := _Node(), board)
        with suppress(_Stopped):
            while True:
                self._simulate(root, board)
        ranking, line, node = _by_merit(root), list[int](), root
        best = root.replies[ranking[0]]
        while node.replies and (node.games or not line):
            line.append(_by_merit(node)[0])
            node = node.replies[line[-1]]
        odds = (best.points + 2) / (best.games - best.points + 2)
        return SearchResult(round(LOGIT * math.log(odds)), ranking, line, self._nodes)

    def _expand(self, node: _Node, board: Board) -> None:
        moves = self._random.sample(board.legal_moves, len(board.legal_moves))
        node.replies = {move: _Node() for move in moves}
        self._room -= len(moves)

    def _simulate(self, root: _Node, board: Board) -> None:
        # Step 1: follow the most promising moves, and add to the tree where it was left before.
        path, moves, first = [root], [], board.turn
        while (node := path[-1]).replies:
            log_games = math.log(node.games + 1)
            moves.append(max(node.replies, key=lambda m: node.replies[m].promise(log_games)))
            board = self._play(board, moves[-1])
            path.append(node := node.replies[moves[-1]])
            if node.games and not node.replies and self._room > 0:
                self._expand(node, board)

        # Step 2: play to the end at random.
        while not board.is_over:
            moves.append(self._random.choice(board.legal_moves))
            board = self._play(board, moves[-1])

        # Step 3: credit the result to each move of the tree that its player made, then or later.
        points = _points_of(first, board)
        for ply, node in enumerate(path):
            node.games += 1
            node.points += 1 - points
            for move in node.replies.keys() & moves[ply::2]:
                node.replies[move].later_games += 1
                node.replies[move].later_points += points
            points = 1 - points


def _by_merit(node: _Node) -> list[int]:
    replies = node.replies
    return sorted(replies, key=lambda move: (-replies[move].games, -replies[move].promise(0)))


def _points_of(player: Player, end: Board) -> float:
    return 0.5 if end.winner is None else float(end.winner is player)
