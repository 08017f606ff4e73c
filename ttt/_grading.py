"""What an agent's choices come to, over whole games."""

from collections import deque
from fractions import Fraction
from math import factorial
from typing import TypeAlias

from ttt.board import Board
from ttt.player import Player

Chance: TypeAlias = int | Fraction

# The chance of each move, by state. No move at all means that the agent fails there, and loses.
Choices: TypeAlias = dict[int, dict[int, Chance]]

_GAMES = factorial(9)


class Record:
    """One side's choices against every opponent."""

    def __init__(self, choices: Choices, side: Player) -> None:
        self._choices, self._side = choices, side
        # For each state reached: the wins and losses among all orders of its free cells (whole
        # numbers for a deterministic agent), and the opponent's lines that win from there.
        self.reached: dict[int, tuple[Chance, Chance, set[tuple[int, ...]]]] = {}
        wins, losses, lines = self._visit(Board())
        self.win, self.loss = Fraction(wins, _GAMES), Fraction(losses, _GAMES)
        self.losing_lines = tuple(sorted(sorted(lines), key=len))

    def _visit(self, board: Board) -> tuple[Chance, Chance, set[tuple[int, ...]]]:
        if known := self.reached.get(board.state):
            return known
        wins: Chance = 0
        losses: Chance = 0
        lines: set[tuple[int, ...]] = set()
        free = 9 - board.state.bit_count()
        if self._is_lost(board):
            losses, lines = factorial(free), {()}
        elif board.is_over:
            wins = factorial(free) if board.winner else 0
        elif board.turn is self._side:
            for cell, chance in self._choices[board.state].items():
                won, lost, tails = self._visit(board.play(cell))
                wins += won and chance * (free * won)
                losses += lost and chance * (free * lost)
                lines |= tails
        else:
            for cell in board.legal_moves:
                won, lost, tails = self._visit(board.play(cell))
                wins += won
                losses += lost
                for tail in tails:
                    lines.add((cell, *tail))
        self.reached[board.state] = result = wins, losses, lines
        return result

    def _is_lost(self, board: Board) -> bool:
        if board.is_over:
            return board.winner is not None and board.winner is not self._side
        return board.turn is self._side and not self._choices[board.state]

    def shortest_loss(self) -> tuple[int, ...] | None:
        """Return both sides' moves in the first of the shortest games that the agent can lose."""
        if not self.losing_lines:
            return None
        waiting: deque[tuple[Board, tuple[int, ...]]] = deque([(Board(), ())])
        while True:
            board, moves = waiting.popleft()
            if self._is_lost(board):
                return moves
            if board.is_over:
                continue
            ply = len(moves) // 2
            if board.turn is self._side:
                cells = tuple(self._choices[board.state])
            else:
                cells = self.losing_lines[0][ply : ply + 1]
            for cell in cells:
                if cell in board.legal_moves:
                    waiting.append((board.play(cell), (*moves, cell)))
