"""The flow of a series of games, which curses and line mode share. It draws nothing."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from ttt._runtime.checks import escaped
from ttt.agents import named, names
from ttt.agents.asking import find_agent
from ttt.agents.builtin import builtin_name
from ttt.agents.engines import Engine, Evaluation
from ttt.agents.protocol import Agent, read_move
from ttt.board import Board, last_cell_of
from ttt.errors import IllegalMoveError
from ttt.game import Game
from ttt.player import Player, as_player
from ttt.rules import STANDARD, Rules
from ttt.tui._hints import RESULTS
from ttt.tui._job import Job
from ttt.tui.numbering import Numbering

# A key is a Player, "x" or "o". Mapping is invariant in its keys, so no union would accept all.
Agents: TypeAlias = Mapping[Any, Agent | str]
Names: TypeAlias = Mapping[Any, str]

THINKING_SECONDS = 1.0


def default_opponent(rules: Rules) -> str:
    return "classic" if "classic" in names(rules) else "engine"


@dataclass
class _Question:
    """A board put to an agent."""

    board: Board
    answer: Job[int]
    failure: str = ""


class Match:
    """Whose turn it is, the agents' moves, undo and the score.

    The log and the score are read off the game, so they stay right whoever changes it.
    """

    def __init__(
        self, game: Game | None, agents: Agents | None, numbering: str, names: Names | None = None
    ) -> None:
        self.given_names = {} if names is None else _checked_names(names)
        self._chosen_agents = None if agents is None else _checked_agents(agents)
        self._numbering = numbering
        self._earlier_results: Counter[Player | None] = Counter()
        self._question: _Question | None = None
        self.think = THINKING_SECONDS  # for a hint
        self.closed = False
        self._game = Game()
        self.load(self._game if game is None else game)

    @property
    def game(self) -> Game:
        return self._game

    @property
    def board(self) -> Board:
        return self._game.board

    @property
    def marked_cells(self) -> list[int]:
        """The cell that each move filled. Unlike a column, it tells one move from all others."""
        game = self._game
        return [b.cell_of(m) for b, m in zip(game.boards, game.moves, strict=False)]

    @property
    def last_cell(self) -> int | None:
        board, moves = self.board, self._game.moves
        return last_cell_of(board, moves[-1]) if moves else None

    @property
    def goal(self) -> str:
        rules = self.board.rules
        return f"{'Exactly ' * rules.exactly}{rules.k} in a row"

    def load(self, game: Game) -> None:
        """Go on with another game, of any size."""
        if not isinstance(game, Game):
            raise TypeError(f"game must be a Game, not {type(game).__name__}")
        rules = game.board.rules
        self.keys = Numbering(self._numbering, rules)
        if self._chosen_agents is None:
            self.agents = {Player.O: named(default_opponent(rules))}
        else:
            self.agents = self._chosen_agents
        if game != self._game:
            self._earlier_results = self.score()
        self._withdraw_question()
        self._game = game

    def play(self, move: int) -> None:
        """Make a person's move, or raise `IllegalMoveError` with words for that person."""
        self.require_unfinished()
        if self.failure:
            self._withdraw_question()  # so the agent is asked again
        elif self.board.turn in self.agents:
            raise IllegalMoveError(f"Wait: {self.name(self.board.turn)} is thinking")
        elif owner := self.board[move]:
            label = self.keys.labels[move]
            if self.board.rules.gravity:
                raise IllegalMoveError(f"Column {label} is full")
            raise IllegalMoveError(f"Cell {label} is already taken by {owner}")
        else:
            self._game.push(move)
            self._changed()

    def require_unfinished(self) -> None:
        if self.board.is_over:
            raise IllegalMoveError("The game is over: r starts another")

    def undo(self) -> None:
        """Take back a person's last move and the answer to it, or raise `IllegalMoveError`."""
        own = [cell for cell in self.marked_cells if self.board[cell] not in self.agents]
        if not own:
            raise IllegalMoveError("There is no move to take back")
        self._withdraw_question()
        while self.board[own[-1]]:
            self._game.pop()
        self._changed()

    def restart(self) -> None:
        self._earlier_results = self.score()
        self._withdraw_question()
        for _ in self._game.moves:  # in place, since a host may hold the game
            self._game.pop()
        self._changed()

    def _changed(self) -> None:
        """Called after a move, an undo or a restart."""

    def close(self) -> None:
        self.closed = True
        self._withdraw_question()

    @property
    def agent_is_due(self) -> bool:
        board = self.board
        return board.turn in self.agents and not (board.is_over or self.closed or self.failure)

    @property
    def failure(self) -> str:
        """Why the agent whose turn it is did not move, if it did not."""
        question = self._question
        return question.failure if question and question.board == self.board else ""

    def advance(self, patience: float = 0) -> bool:
        """Let an agent move, waiting at most `patience` seconds. Return if it moved or failed."""
        board = self.board
        if self._question and self._question.board != board:
            self._withdraw_question()
        if not self.agent_is_due:
            return False
        question = self._question = self._question or self._ask(self.agents[board.turn], board)
        if not question.answer.done.wait(patience):
            return False
        if question.answer.result is None:
            question.failure = f"{self.name(board.turn)} could not move: {question.answer.failure}"
        else:
            self._question = None
            self._game.push(question.answer.result)
            self._changed()
        return True

    @staticmethod
    def _ask(agent: Agent, board: Board) -> _Question:
        instant = board.rules is STANDARD and builtin_name(agent) is not None
        answer = Job(lambda: read_move(agent(board), board), background=not instant)
        return _Question(board, answer)

    def _withdraw_question(self) -> None:
        if self._question:
            self._question.answer.cancel()
            self._question = None

    @property
    def lost(self) -> bool:
        """Whether an agent has beaten a person."""
        return len(self.agents) == 1 and self.board.winner in self.agents

    def name(self, side: Player) -> str:
        if side in self.given_names or len(self.agents) != 1:
            return self.given_names.get(side, str(side))
        return "AI" if side in self.agents else "You"

    def level(self, side: Player) -> str | None:
        """Return which agent plays a side, if that is known."""
        agent = self.agents.get(side)
        return "engine" if isinstance(agent, Engine) else builtin_name(agent)

    def score(self) -> Counter[Player | None]:
        """Return the games won by each side, and under ``None`` those drawn."""
        ended_here = self.board.is_over and self._game.moves
        return self._earlier_results + Counter([self.board.winner] if ended_here else [])

    def entry(self, cell: int) -> str:
        """Return the log's words for the move that marked a cell."""
        return f"{self.name(self.board[cell] or self.board.turn)} -> {self.label(cell)}"

    def label(self, cell: int) -> str:
        return self.keys.labels[cell % len(self.keys.labels)]

    def advice(self, found: Evaluation) -> str:
        """Return the words for the engine's move."""
        worth = (
            f"a proved {RESULTS[int(found.score)]}"
            if found.proved
            else f"estimate {found.score:+.2f}"
        )
        return f"Engine: {self.keys.labels[found.move]}, {worth}"

    def status(self) -> str:
        board = self.board
        if board.is_draw:
            return "Draw."
        if board.winner:
            winner = self.name(board.winner)
            return {"You": "You win!", "AI": "You fail!"}.get(winner, f"{winner} wins!")
        name = self.name(board.turn)
        if self.agent_is_due:
            return f"{name} is thinking..."
        return self.failure or ("Your move" if name == "You" else f"{name} to move")


def _checked_agents(agents: Agents) -> dict[Player, Agent]:
    if not isinstance(agents, Mapping):
        raise TypeError(f"agents must map sides to agents, not be a {type(agents).__name__}")
    return {as_player(side, "a side"): find_agent(agent) for side, agent in agents.items()}


def _checked_names(names: Names) -> dict[Player, str]:
    if not isinstance(names, Mapping) or not all(isinstance(n, str) for n in names.values()):
        raise TypeError("names must map sides to text, as in {'x': 'Ada'}")
    return {as_player(side, "a side"): escaped(name) for side, name in names.items()}
