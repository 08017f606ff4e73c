"""Opponents. An agent is any callable from a `Board` to a move.

>>> from ttt import Board
>>> named("perfect", seed=1)(Board().play(0))
4

The built-in agents are thread-safe and picklable, and leave the global random state alone. Within
one release, the same seed gives the same moves. On a finished board they raise `IllegalMoveError`.
"""

from ttt._runtime.checks import short_repr
from ttt.agents.adapters import AdaptedAgent as AdaptedAgent
from ttt.agents.adapters import adapt
from ttt.agents.builtin import (
    BUILT_IN,
    MOST_CELLS_FOR_PERFECT,
    STANDARD_ONLY,
    CarelessAgent,
    PolicyAgent,
)
from ttt.agents.engines import Engine as Engine
from ttt.agents.engines import Evaluation, engine
from ttt.agents.networks import BatchedAgent as BatchedAgent
from ttt.agents.networks import batched
from ttt.agents.programs import codingame, gomocup
from ttt.agents.protocol import Agent
from ttt.rules import STANDARD, Rules, as_rules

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
