"""A series of games at one keyboard. The view and line mode both show this one object."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

from ttt._formats.options import MoveLabels
from ttt._runtime.checks import escaped, optional_seed, short_repr
from ttt._runtime.control import Deadline
from ttt.agents import Agent, engine, named, names
from ttt.agents.wrapper import wrap
from ttt.board import Board, why_illegal
from ttt.errors import IllegalMoveError
from ttt.game import Game
from ttt.player import Player, as_player
from ttt.rules import STANDARD, Rules
from ttt.tui import SaveFile
from ttt.tui.analysis import Job, Replay
from ttt.tui.controls import (
    HUMAN,
    Menu,
    RecordedGame,
    check_numbering,
    describe_opponent,
    labels_for,
    new_game_menu,
    player_name,
    ranked_opponents,
    record_menu,
    recorded,
)

# A key is a Player, "x" or "o". Mapping is invariant in its keys, so no union would accept all.
Agents: TypeAlias = Mapping[Any, Agent | str]
Callback: TypeAlias = Callable[[Game], object]

THINKING_SECONDS = 1.0

_MOST_EARLIER_GAMES = 100


class Refusal(Exception):
    """What the player asked for cannot be done now. The message is a sentence for that player."""


def default_opponent(rules: Rules) -> str:
    return "classic" if "classic" in names(rules) else "engine"


class _Opponent(NamedTuple):
    name: str
    agent: Agent


@dataclass
class _Question:
    """A board put to an agent."""

    board: Board
    answer: Job[int]
    failure: str = ""


class _EarlierGame(NamedTuple):
    """What `undo` brings back after a restart: `game` is the object, and `copy` what it held."""

    game: Game
    copy: Game
    opponents: dict[Player, _Opponent]
    results: Counter[Player | None]


class Match:
    """Whose turn it is, the agents' moves, the score, the save, and any open `menu` or `replay`.

    `GameView` documents the arguments. The list of moves and the score are read off the game, so
    they stay right whoever changes it.
    """

    def __init__(
        self,
        game: Game | None = None,
        *,
        agents: Agents | None = None,
        side: Player | str | None = None,
        opponents: Mapping[str, Agent] | None = None,
        think: float = THINKING_SECONDS,
        seed: int | None = None,
        keys: str = "0-8",
        rows_from: str = "top",
        names: Mapping[Any, str] | None = None,
        save: SaveFile | None = None,
        record: Iterable[Game | RecordedGame] = (),
        on_move: Callback | None = None,
        on_end: Callback | None = None,
    ) -> None:
        if not Deadline(think).is_set:
            raise ValueError("think must be a time that ends")
        if rows_from not in ("top", "bottom"):
            raise ValueError(f"rows_from must be 'top' or 'bottom', not {short_repr(rows_from)}")
        if not isinstance(save, SaveFile | None):
            raise TypeError(f"save must be a ttt.tui.SaveFile, not {type(save).__name__}")
        self.record = recorded(record)
        if self.record and (save or game):
            raise ValueError("a record brings its own games and is never saved")
        if save and save.game:
            game, side = game or save.game.copy(), side or save.side
            if agents is None and save.opponent:
                agents = _against(save.opponent, as_player(side or Player.X, "side"))

        self.think, self._seed = think, optional_seed(seed)
        self._engine = engine(think, seed=seed)  # one for all games, since its tables are large
        self._numbering, self._rows_from = keys, rows_from
        self._names = _checked_names({} if names is None else names)
        self._on_move = checked_callback(on_move, "on_move")
        self._on_end = checked_callback(on_end, "on_end")
        self._side = as_player(side or Player.X, "side")  # the person's, even between two people
        self.game = _checked_game(Game() if game is None else game, keys)
        self._results: Counter[Player | None] = Counter()  # of the games before this one
        self._earlier_games: deque[_EarlierGame] = deque(maxlen=_MOST_EARLIER_GAMES)
        self._unchosen_moves: int | None = None  # see `_awaits_first_move`
        self._announced_end = self.board
        self._question: _Question | None = None
        self._place_in_record = 0
        self.menu: Menu | None = None
        self.replay: Replay | None = None
        self.closed = False

        # Agents by name. The host's own stay on offer in the game that they were given for.
        self._guests: dict[Rules, dict[str, Agent]] = defaultdict(dict)
        for name, agent in (opponents or {}).items():
            self._guests[self.rules][escaped(name)] = agent
        self._opponents: dict[Player, _Opponent] = {}
        self._has_default_opponent = False
        self.save = None
        self.set_agents(agents)
        self.save = save
        self._write_save()
        if self.record:
            self._show_recorded(0)
        if len(self.record) > 1:
            self.perform("games")

    # The game and its players

    @property
    def board(self) -> Board:
        return self.game.board

    @property
    def shown_board(self) -> Board:
        """The board on show, which in a review is not the game's last."""
        return self.replay.board if self.replay else self.board

    @property
    def rules(self) -> Rules:
        return self.game.start.rules

    @property
    def labels(self) -> MoveLabels:
        return labels_for(self._numbering, self._rows_from, self.rules)

    @property
    def agents(self) -> dict[Player, Agent]:
        return {side: opponent.agent for side, opponent in self._opponents.items()}

    def load(self, game: Game) -> None:
        """Go on with a game of the host's choosing, which may have other rules."""
        if _checked_game(game, self._numbering) != self.game:
            self._results, self._announced_end = self.score(), game.board
        self._earlier_games.clear()
        self._unchosen_moves = None
        self._switch_to(game)
        if self._has_default_opponent:
            self._seat(_against(default_opponent(self.rules), self._side))
        self._write_save()

    def set_agents(self, agents: Agents | None) -> None:
        """Go on against other agents. ``None`` is the default opponent, in whatever game."""
        self._seat(_against(default_opponent(self.rules), self._side) if agents is None else agents)
        self._has_default_opponent = agents is None
        self._write_save(even_if_unchanged=True)

    def _seat(self, agents: Agents) -> None:
        if not isinstance(agents, Mapping):
            raise TypeError(f"agents must map sides to agents, not be a {type(agents).__name__}")
        self._use({as_player(side, "a side"): self._find(each) for side, each in agents.items()})

    def _use(self, opponents: dict[Player, _Opponent]) -> None:
        self._withdraw_question()
        self._opponents = opponents
        self._guests[self.rules].update(opponents.values())
        if len(opponents) == 1:
            self._side = next(iter(opponents)).other

    def _find(self, agent: Agent | str) -> _Opponent:
        guests = self._guests[self.rules]
        if not isinstance(agent, str):
            usual = wrap(agent).builtin or "custom"
            known = (name for name, guest in guests.items() if guest is agent)
            return _Opponent(next(known, usual), agent)
        if agent in guests:
            return _Opponent(agent, guests[agent])
        return _Opponent(agent, self._engine if agent == "engine" else named(agent, self._seed))

    def _opponents_for(self, rules: Rules) -> list[str]:
        return ranked_opponents(rules, list(self._guests[rules]))

    @property
    def _opponent_name(self) -> str:
        return self.level(self._side.other) or HUMAN

    def _switch_to(self, game: Game) -> None:
        self._withdraw_question()
        self._end_replay()
        self.game, self.menu = game, None

    # Moves

    def read(self, word: str) -> int:
        """Return the move that a player has typed, whether or not it is legal now."""
        try:
            return self.labels.read(word, self.rules)
        except IllegalMoveError as error:
            raise _refusal(str(error)) from None

    def play(self, move: int) -> None:
        """Make a person's move, which in a review is only tried out. Raises `Refusal`."""
        board = self.shown_board
        if board.is_over:
            raise Refusal(f"{self._standing()} The game is over.")
        if not self.replay and board.turn in self._opponents:
            if not self.failure:
                raise Refusal(f"Wait: {self.name(board.turn)} is thinking.")
            self._withdraw_question()  # so the agent is asked again
        elif move not in board.legal_moves:
            raise _refusal(why_illegal(board, move, self.labels.label(move, self.rules)))
        elif self.replay:
            self.replay.branch().push(move)
        else:
            self._push(move)

    @property
    def agent_is_due(self) -> bool:
        is_paused = self.closed or self.menu or self.replay or self.failure
        return self.board.turn in self._opponents and not (self.board.is_over or is_paused)

    @property
    def failure(self) -> str:
        """Why the agent whose turn it is did not move, if it did not."""
        question = self._question
        return question.failure if question and question.board == self.board else ""

    def advance(self, patience: float = 0) -> bool:
        """Let an agent move, waiting at most `patience` seconds. Return if it moved or failed."""
        self._announce_end()  # the host may have made the last move itself
        board = self.board
        if self._question and self._question.board != board:
            self._withdraw_question()
        if self.replay and self.replay.game != self.game:
            self._end_replay()
        if not self.agent_is_due:
            return False
        question = self._question = self._question or _ask(self.agents[board.turn], board)
        if not question.answer.is_done(patience):
            return False
        if question.answer.result is None:
            question.failure = f"{self.name(board.turn)} could not move: {question.answer.failure}"
        else:
            self._question = None
            self._push(question.answer.result)
        return True

    def _withdraw_question(self) -> None:
        if self._question:
            self._question.answer.cancel()
            self._question = None

    def _push(self, move: int) -> None:
        game = self.game
        is_agents_opening = not game.moves and self.board.turn in self._opponents
        self._unchosen_moves = 1 if is_agents_opening and self._awaits_first_move else None
        game.push(move)
        if game.board.is_over and "result" in game.tags:
            game.tags["result"] = str(game.board.winner or "draw")
        self._announced_end = game.start
        self._write_save()
        # The host hears last, so that a callback which raises leaves everything whole.
        if self._on_move:
            self._on_move(game)
        self._announce_end()

    def _announce_end(self) -> None:
        board, announced = self.board, self._announced_end
        self._announced_end = board
        if self._on_end and board.is_over and board != announced:
            self._on_end(self.game)

    @property
    def _awaits_first_move(self) -> bool:
        """Whether the game has just been restarted, which may have been a slip.

        An agent's opening move comes by itself, so it does not show that the restart was meant.
        """
        return self._unchosen_moves is not None and len(self.game.moves) <= self._unchosen_moves

    def _write_save(self, even_if_unchanged: bool = False) -> None:
        if not self.save or self._awaits_first_move:
            return
        if even_if_unchanged or self.save.game != self.game:
            self.save.write(self.game, self._side, self._opponent_name)

    def close(self) -> None:
        self.closed = True
        self._withdraw_question()
        self._end_replay()
        self._write_save()

    # Actions

    def perform(self, action: str) -> str:
        """Do one of the actions that both front ends share, and return anything there is to say."""
        actions: dict[str, Callable[[], str | None]] = {
            "undo": self._undo,
            "restart": self._restart,
            "opponent": self._change_opponent,
            "review": self._toggle_review,
            "try": self._toggle_variation,
            "new": self._ask_for_new_game,
            "games": self._ask_for_recorded_game,
        }
        had_menu, self.menu = self.menu, None
        if had_menu and action in ("new", "games"):
            return ""
        return actions[action]() or ""

    def choose(self) -> None:
        """Take the selected choice of the open menu."""
        if self.menu:
            self.menu = self.menu.choose()

    def _undo(self) -> str | None:
        """Take back a person's last move and the answer to it, or else the last restart."""
        if self.replay and (variation := self.replay.variation):
            if len(variation.moves) == self.replay.step:
                raise Refusal("You have tried no move that could be taken back.")
            variation.pop()
            return None
        game = self.game
        movers = [board.turn for board in game.boards[:-1]]
        own_moves = [number for number, side in enumerate(movers) if side not in self._opponents]
        if self._earlier_games and (self._awaits_first_move or not own_moves):
            self._bring_back(self._earlier_games.pop())
            return "The earlier game is back."
        if not own_moves:
            raise Refusal("There is no move to take back.")
        self._switch_to(game)
        _rewind(game, own_moves[-1])
        self._write_save()
        return None

    def _restart(self) -> None:
        self._set_aside()
        self._switch_to(self.game)
        _rewind(self.game, 0)  # in place, since a host may hold the game

    def _begin(self, rules: Rules, opponent: str, side: Player) -> None:
        self._set_aside()
        if side is not self._side:  # the wins under each mark would now be the other player's
            self._results = Counter()
        self._switch_to(Game(Board(rules)))
        self.set_agents(_against(opponent, side))

    def _set_aside(self) -> None:
        """Count the game in the score, and keep it for `undo` and in the save."""
        game = self.game
        if game.board.state and not self._awaits_first_move:
            earlier = _EarlierGame(game, game.copy(), self._opponents, self._results)
            self._earlier_games.append(earlier)
        self._results = self.score()
        self._unchosen_moves = 0

    def _bring_back(self, earlier: _EarlierGame) -> None:
        game = earlier.game
        _rewind(game, 0)
        for move in earlier.copy.moves:
            game.push(move)
        game.tags = earlier.copy.tags
        self._switch_to(game)
        self._use(earlier.opponents)
        self._results, self._announced_end = earlier.results, game.board
        self._unchosen_moves = None
        self._write_save()

    def _change_opponent(self) -> str:
        order = self._opponents_for(self.rules)
        name = dict(pairwise(order)).get(self._opponent_name, order[0])
        self._end_replay()
        self.set_agents(_against(name, self._side))
        return f"Opponent: {name}. {describe_opponent(name)}"

    def _toggle_review(self) -> None:
        if self.replay:
            self._end_replay()
        elif self.game.moves:
            self._withdraw_question()
            self.replay = Replay(self.game)
        else:
            raise Refusal("There is no move to review yet.")

    def _end_replay(self) -> None:
        if self.replay:
            self.replay.job.cancel()
            self.replay = None

    def _toggle_variation(self) -> None:
        if not self.replay:
            raise Refusal("Other moves can be tried in a review.")
        if self.replay.variation:
            self.replay.go(0)
        else:
            self.replay.branch()

    def _ask_for_new_game(self) -> None:
        current = self.rules, self._opponent_name, self._side
        self.menu = new_game_menu(current, self._opponents_for, self._begin)

    def _ask_for_recorded_game(self) -> None:
        if not self.record:
            raise Refusal("No record is open.")
        self.menu = record_menu(self.record, self._place_in_record, self._show_recorded)

    def _show_recorded(self, place: int) -> None:
        self._earlier_games.clear()
        self._switch_to(self.record[place].replayed())
        self.set_agents({})
        self._place_in_record, self._unchosen_moves = place, None
        self._results, self._announced_end = Counter(), self.board
        self.replay = Replay(self.game)

    # Words

    def score(self) -> Counter[Player | None]:
        """Return the games won by each side, and under ``None`` those drawn."""
        ended_here = self.board.is_over and self.game.moves
        return self._results + Counter([self.board.winner] if ended_here else [])

    def is_lost(self, board: Board) -> bool:
        """Return whether an agent has beaten a person on this board."""
        return len(self._opponents) == 1 and board.winner in self._opponents

    def given_name(self, side: Player) -> str:
        return self._names.get(side) or player_name(self.game, side)

    def name(self, side: Player) -> str:
        if self.given_name(side) or len(self._opponents) != 1:
            return self.given_name(side) or str(side)
        return "AI" if side in self._opponents else "You"

    def level(self, side: Player) -> str | None:
        """Return the name of the agent that plays a side, or ``None`` for a person."""
        return self._opponents[side].name if side in self._opponents else None

    def entry(self, game: Game, number: int) -> str:
        """Return the words for a game's move, which counts from 1."""
        side = game.start.turn if number % 2 else game.start.turn.other
        return f"{self.name(side)} -> {self.labels.label(game.moves[number - 1], self.rules)}"

    def heading(self, replay: Replay, step: int) -> str:
        if step == 0:
            return "The start."
        return f"Move {step} of {len(replay.game.moves)}: {self.entry(replay.game, step)}."

    def status(self) -> str:
        if self.replay and self.replay.variation:
            return f"Trying other moves after move {self.replay.step}: {self._standing()}"
        if self.replay:
            return self.heading(self.replay, self.replay.step)
        if self.agent_is_due:
            return f"{self.name(self.board.turn)} is thinking..."
        return self.failure or self._standing()

    def _standing(self) -> str:
        board = self.shown_board
        if board.is_draw:
            return "Draw."
        side = board.winner or board.turn
        if self.replay or self.given_name(side) or len(self._opponents) != 1:
            name = str(side) if self.replay else self.name(side)
            return f"{name} wins!" if board.winner else f"{name} to move"
        if board.winner:
            return "You fail!" if self.is_lost(board) else "You win!"
        return "Your move"


def _against(opponent: str, side: Player) -> Agents:
    return {} if opponent == HUMAN else {side.other: opponent}


def _ask(agent: Agent, board: Board) -> _Question:
    wrapped = wrap(agent)
    is_instant = board.rules is STANDARD and wrapped.builtin not in (None, "engine")
    return _Question(board, Job(lambda: wrapped(board), background=not is_instant))


def _rewind(game: Game, length: int) -> None:
    """Take a game back to so many moves. What its tags say of its end is then no longer true."""
    for _ in game.moves[length:]:
        game.pop()
    for tag in ("result", "termination"):
        game.tags.pop(tag, None)


def _refusal(cause: str) -> Refusal:
    return Refusal(f"{cause[0].upper()}{cause[1:]}.")


def _checked_game(game: Game, numbering: str) -> Game:
    if not isinstance(game, Game):
        raise TypeError(f"game must be a Game, not {type(game).__name__}")
    check_numbering(numbering, game.start.rules)
    return game


def _checked_names(names: Mapping[Any, str]) -> dict[Player, str]:
    if not isinstance(names, Mapping) or not all(isinstance(n, str) for n in names.values()):
        raise TypeError("names must map sides to text, as in {'x': 'Ada'}")
    return {as_player(side, "a side"): escaped(name) for side, name in names.items()}


def checked_callback(callback: Callback | None, name: str) -> Callback | None:
    if callback is not None and not callable(callback):
        raise TypeError(f"{name} must be a function that takes a Game, not {short_repr(callback)}")
    return callback
