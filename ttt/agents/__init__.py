"""Opponents. An agent is any callable from a `Board` to a move.

>>> from ttt import Board
>>> named("perfect", seed=1)(Board().play(0))
4

The built-in agents are thread-safe and picklable, and leave the global random state alone. Within
one release, the same seed gives the same moves. On a finished board they raise `IllegalMoveError`.
"""

from array import array
from collections.abc import Callable, Container
from fractions import Fraction
from functools import cache
from numbers import Real
from random import Random, SystemRandom
from typing import NamedTuple, TypeAlias

from ttt import core
from ttt._runtime.checks import optional_seed, short_repr
from ttt.agents.adapters import AdaptedAgent as AdaptedAgent
from ttt.agents.adapters import BatchedAgent as BatchedAgent
from ttt.agents.adapters import adapt, batched
from ttt.agents.engines import Engine as Engine
from ttt.agents.engines import Evaluation, engine
from ttt.agents.programs import codingame, gomocup
from ttt.agents.protocol import (
    Agent,
    Policy,
    as_agent,
    chances_of,
    policy_of,
    read_move,
    read_policy,
)
from ttt.backends import chosen
from ttt.backends.fast_paths import serves
from ttt.backends.lookahead import GROWTH, Lookahead
from ttt.board import (
    Board,
    ai_move,
    cached_on_3x3,
    cells_of,
    completing_moves,
    require_unfinished,
    x_first_state,
)
from ttt.player import Player
from ttt.referee import line_index
from ttt.rules import STANDARD, Rules, as_rules, cell_for_move, overrides, require_standard
from ttt.solver import solve
from ttt.solver.search import has_in_play_at_most
from ttt.states import unpacked

__all__ = [
    "Agent",
    "Evaluation",
    "adapt",
    "batched",
    "careless",
    "classic",
    "codingame",
    "easy",
    "engine",
    "gomocup",
    "hard",
    "medium",
    "named",
    "names",
    "perfect",
    "random",
    "tricky",
]

# Each built-in agent weighs the moves of a board in whole numbers, so its odds are exact.

Weights: TypeAlias = dict[int, int]

STANDARD_ONLY = ("classic", "varied", "tricky")
MOST_CELLS_FOR_PERFECT = 64


def require_can_play(name: str, board: Board) -> None:
    """Raise `ValueError`, naming its limit, if a built-in agent cannot play from this board."""
    if name == "tricky":
        require_standard(board.rules, name, "the agent 'engine'")
    elif name in STANDARD_ONLY:
        require_standard(board.rules, "the classic AI", "the agent 'hard'")
    elif name == "perfect" and not has_in_play_at_most(MOST_CELLS_FOR_PERFECT, board):
        raise ValueError(
            f"perfect is for at most {MOST_CELLS_FOR_PERFECT} cells in play; use the agent 'engine'"
        )


def _weigh_random(board: Board) -> Weights:
    return dict.fromkeys(board.legal_moves, 1)


def _weigh_classic(board: Board) -> Weights:
    return {ai_move(board): 1}


def _weigh_varied(board: Board) -> Weights:
    require_can_play("varied", board)
    for side in (board.turn, board.turn.other):
        if completing := list(completing_moves(board, side)):
            return dict.fromkeys(completing, 1)
    scores = core.priority_grid(board.state)
    return _highest({cell: scores[cell] for cell in board.legal_moves})


def _weigh_perfect(board: Board) -> Weights:
    require_can_play("perfect", board)
    return dict.fromkeys(solve(board).best_moves, 1)


def _weigh_tricky(board: Board) -> Weights:
    require_can_play("tricky", board)
    moves = solve(board).best_moves
    return _highest({move: _chance_to_beat_random(board.play(move), board.turn) for move in moves})


@cache
def _chance_to_beat_random(board: Board, side: Player) -> Fraction:
    if board.is_over:
        return Fraction(board.winner is side)
    moves = solve(board).best_moves if board.turn is side else board.legal_moves
    chances = [_chance_to_beat_random(board.play(move), side) for move in moves]
    return max(chances) if board.turn is side else sum(chances, Fraction()) / len(chances)


def _highest(scores: dict[int, int] | dict[int, Fraction]) -> Weights:
    best = max(scores.values())
    return {cell: 1 for cell, score in scores.items() if score == best}


class Skill(NamedTuple):
    """The chances that an agent sees a win and a threat, and how it chooses otherwise."""

    win_chance: Fraction
    block_chance: Fraction
    exponent: int  # the power to which a cell's promise is raised; higher strays less

    def weigh(self, board: Board) -> Weights:
        if serves("grid", board.rules):
            return self._weigh_by_lines(board)
        return self._weigh_by_trying(board)

    def _weigh_by_lines(self, board: Board) -> Weights:
        """Where a full line wins, the lines show every win and threat. C plays by these weights."""
        lookahead = Lookahead(board.rules, cells_of(board))
        promises = lookahead.promises(board.turn, sees_every_threat=self.block_chance == 1)
        weights = {move: promise**self.exponent for move, promise in promises.items() if promise}
        wins, blocks = map(lookahead.winning_moves, (board.turn, board.turn.other))
        return _noticing(wins, self.win_chance, _noticing(blocks, self.block_chance, weights))

    def _weigh_by_trying(self, board: Board) -> Weights:
        """In any other game, play each move and each reply to see who wins."""
        after = {move: board.play(move) for move in board.legal_moves}
        wins = [move for move in after if after[move].winner is board.turn]
        if wins and self.win_chance == 1:
            return dict.fromkeys(wins, 1)
        weights = {move: _promise(board, move) ** self.exponent for move in after}
        alive = [move for move in after if after[move].winner is not board.turn.other]
        threats = _cells_that_may_win(board, board.turn.other)
        safe = [move for move in alive if not _has_winning_move(after[move], threats)]
        weights = _preferring(safe, self.block_chance, _preferring(alive, self.win_chance, weights))
        return _noticing(wins, self.win_chance, weights)

    def in_floats(self) -> tuple[float, float, int]:
        """Return it as the backends take it, which draw moves with these same weights."""
        return float(self.win_chance), float(self.block_chance), self.exponent


SKILLS = {
    "random": Skill(win_chance=Fraction(0), block_chance=Fraction(0), exponent=0),
    "easy": Skill(win_chance=Fraction(2, 3), block_chance=Fraction(1, 3), exponent=1),
    "medium": Skill(win_chance=Fraction(1), block_chance=Fraction(2, 3), exponent=2),
    "hard": Skill(win_chance=Fraction(1), block_chance=Fraction(1), exponent=6),
}


def _promise(board: Board, move: int) -> int:
    """Return 1 and the pull of the open lines through a move's cell, if lines are what wins."""
    if overrides(board.rules, "winner"):
        return 1
    index, promise = line_index(board.rules), 1
    for number in index.through[board.cell_of(move)]:
        marks = [mark for cell in index.lines[number] if (mark := board[cell])]
        if len(set(marks)) < 2:
            promise += GROWTH ** len(marks)
    return promise


def _cells_that_may_win(board: Board, player: Player) -> Container[int]:
    """Return the cells worth trying for the player's win: any, unless a full line is what wins."""
    cells, index = range(len(board)), line_index(board.rules)
    if overrides(board.rules, "winner"):
        return cells
    free = (cell for cell in cells if not board[cell])
    return {c for c in free if index.line_through(board.state | player << 2 * c, player, c)}


def _has_winning_move(board: Board, cells: Container[int]) -> bool:
    return bool(cells) and any(
        board.play(move).winner is board.turn
        for move in board.legal_moves
        if cell_for_move(board.rules, board.state, move) in cells
    )


def _noticing(moves: list[int], chance: Fraction, otherwise: Weights) -> Weights:
    """Return weights that pick any of `moves` with that chance, and else follow `otherwise`."""
    return _mixture(dict.fromkeys(moves, 1), chance, otherwise)


def _preferring(moves: list[int], chance: Fraction, weights: Weights) -> Weights:
    """Return weights that keep to `moves` with that chance."""
    if len(moves) == len(weights):
        return weights
    return _mixture({move: weights[move] for move in moves}, chance, weights)


def _mixture(first: Weights, chance: Fraction, second: Weights) -> Weights:
    """Return weights that follow `first`, if it has any, with that chance, and else `second`."""
    if not first or chance == 1:
        return first or second
    first_scale = chance.numerator * sum(second.values())
    second_scale = (chance.denominator - chance.numerator) * sum(first.values())
    return {
        move: first_scale * first.get(move, 0) + second_scale * second.get(move, 0)
        for move in sorted({*first, *second})
    }


BUILT_IN: dict[str, Callable[[Board], Weights]] = {
    "classic": _weigh_classic,
    "varied": _weigh_varied,
    "random": _weigh_random,
    "easy": SKILLS["easy"].weigh,
    "medium": SKILLS["medium"].weigh,
    "hard": SKILLS["hard"].weigh,
    "perfect": _weigh_perfect,
    "tricky": _weigh_tricky,
}

_WEIGHERS = {name: cached_on_3x3(weigh) for name, weigh in BUILT_IN.items()}

# It has no state to copy, so unseeded agents in forked or spawned workers do not play alike.
_UNSEEDED = SystemRandom()


class PolicyAgent:
    """A built-in agent. Call it with a board for a move, or ask its `policy` for the odds."""

    def __init__(self, name: str, seed: int | None) -> None:
        seed = optional_seed(seed)
        self._name = name
        self._random = None if seed is None else Random(seed)

    def __call__(self, board: Board) -> int:
        """Return a move. Raises `IllegalMoveError` on a finished board."""
        return builtin_move(self._name, board, (self._random or _UNSEEDED).random())

    def policy(self, board: Board) -> dict[int, Fraction]:
        """Return the exact chance of each move that the agent may play."""
        return chances_of(weights_of(self._name, board))

    def __repr__(self) -> str:
        return f"<ttt agent {self._name}>"


def weights_of(name: str, board: Board) -> Weights:
    return _WEIGHERS[name](require_unfinished(board))


def builtin_move(name: str, board: Board, uniform: float) -> int:
    """Return a built-in agent's move, by a random number from [0, 1)."""
    rules = require_unfinished(board).rules
    if name == "random":
        return board.legal_moves[int(uniform * len(board.legal_moves))]
    if rules is STANDARD or name not in SKILLS or not serves("grid", rules):
        return weighted_choice(_WEIGHERS[name](board), uniform)
    # Far quicker than working out every exact weight.
    key, move = array("Q", [int(uniform * 2**64)]), array("q", [0])
    skill = SKILLS[name].in_floats()
    cells = unpacked(x_first_state(board), len(board))
    chosen.mnk.choose_moves(board.rules, skill, cells, key, move)
    return move[0]


def builtin_name(agent: object) -> str | None:
    """Return the name of a built-in agent whose policy nobody has replaced."""
    return agent._name if type(agent) is PolicyAgent and "policy" not in vars(agent) else None


def weighted_choice(weights: Weights, uniform: float) -> int:
    """Return the move on which a random number from [0, 1) falls."""
    ticket = int(uniform * 2**53) * sum(weights.values()) >> 53  # weights may outgrow a float
    for move in weights:
        ticket -= weights[move]
        if ticket < 0:
            break
    return move


class CarelessAgent:
    """The agent that `careless` returns."""

    def __init__(self, agent: Agent, rate: float, seed: int | None) -> None:
        if isinstance(rate, bool) or not isinstance(rate, float | Real):
            raise TypeError(f"rate must be a number, not {short_repr(rate)}")
        if not 0 <= rate <= 1:
            raise ValueError(f"rate must be from 0 to 1, not {short_repr(rate)}")
        self._agent = as_agent(agent)
        self._rate = Fraction(str(rate))  # 0.1 means a tenth, not the float nearest to it
        seed = optional_seed(seed)
        # A stream of its own, as the agent may have the same seed.
        self._random = None if seed is None else Random(f"careless {seed:x}")

    def __call__(self, board: Board) -> int:
        """Return a move. Raises `IllegalMoveError` on a finished board."""
        moves, random = require_unfinished(board).legal_moves, self._random or SystemRandom()
        if random.random() < self._rate:
            return random.choice(moves)
        return read_move(self._agent(board), board)

    @property
    def policy(self) -> Policy:
        """The chance of each move. It is missing unless the agent has a policy too."""
        if policy_of(self._agent) is None:
            raise AttributeError("a careless agent has a policy only if its agent has one")
        return self._chances

    def _chances(self, board: Board) -> dict[int, Fraction | float]:
        moves = require_unfinished(board).legal_moves
        weights, exact = read_policy(self._agent.policy(board), board)  # type: ignore[attr-defined]
        slip, care = self._rate / len(moves), (1 - self._rate) / sum(weights.values())
        chances = {move: slip + care * weights.get(move, 0) for move in moves}
        return {move: p if exact else float(p) for move, p in chances.items() if p}

    def __repr__(self) -> str:
        return f"<ttt agent careless({self._agent!r}, {float(self._rate):g})>"


def classic(seed: int | None = None, *, vary: bool = False) -> PolicyAgent:
    """Play as `ttt.ai_move` does, or with `vary` at random among equally ranked cells. 3×3 only."""
    return PolicyAgent("varied" if vary else "classic", seed)


def random(seed: int | None = None) -> PolicyAgent:
    """Play any legal move, uniformly."""
    return PolicyAgent("random", seed)


def easy(seed: int | None = None) -> PolicyAgent:
    """Play like a beginner, who overlooks some wins and most threats."""
    return PolicyAgent("easy", seed)


def medium(seed: int | None = None) -> PolicyAgent:
    """Never miss a win in one, but overlook some threats."""
    return PolicyAgent("medium", seed)


def hard(seed: int | None = None) -> PolicyAgent:
    """Take every win in one, and prevent the opponent's where possible. It falls for a fork."""
    return PolicyAgent("hard", seed)


def perfect(seed: int | None = None) -> PolicyAgent:
    """Play uniformly among `ttt.solve`'s best moves, which is quick up to about 16 free cells."""
    return PolicyAgent("perfect", seed)


def tricky(seed: int | None = None) -> PolicyAgent:
    """Play the best moves that are likeliest to beat a random opponent. 3×3 only."""
    return PolicyAgent("tricky", seed)


def careless(agent: Agent | str, rate: float, seed: int | None = None) -> CarelessAgent:
    """Play as an agent, or a named one, but at random with the chance `rate`, from 0 to 1.

    It has a `policy` if the agent has one.

    >>> from ttt import Board
    >>> careless("perfect", 0.2).policy(Board().play(0))[4]
    Fraction(33, 40)
    """
    return CarelessAgent(named(agent, seed) if isinstance(agent, str) else agent, rate, seed)


def names(rules: Rules = STANDARD) -> tuple[str, ...]:
    """Return the names of the built-in agents for these rules."""
    if as_rules(rules) is STANDARD:
        return tuple(BUILT_IN)
    is_small = rules.cell_count <= MOST_CELLS_FOR_PERFECT
    unfit = STANDARD_ONLY if is_small else (*STANDARD_ONLY, "perfect")
    return (*(name for name in BUILT_IN if name not in unfit), "engine")


def named(name: str, seed: int | None = None) -> Agent:
    """Return the built-in agent of that name. Raises `ValueError`, listing the names, if none."""
    if not isinstance(name, str):
        raise TypeError(f"an agent's name is text, not {type(name).__name__}")
    if name == "engine":
        return engine(seed=seed)
    if name not in BUILT_IN:
        choices = ", ".join([*BUILT_IN, "engine"])
        raise ValueError(f"there is no agent named {short_repr(name)}; choose from {choices}")
    return PolicyAgent(name, seed)
