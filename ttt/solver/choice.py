"""Which solver serves which rules. Each search loads when it is first needed."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, overload

from ttt._runtime.checks import at_least
from ttt.backends.fast_paths import is_solvable
from ttt.rules import STANDARD, Rules
from ttt.solver._tables import Tables

if TYPE_CHECKING:
    from ttt.solver._threats import ThreatSearcher
    from ttt.solver.search import Searcher

Check = Callable[[], None]  # is called between slices of a search, and stops it by raising

LEAST_MEMORY = 64 << 10


def checked_limits(memory: int | None, threads: int) -> tuple[int | None, int]:
    threads = at_least(1, threads, "threads")
    return None if memory is None else at_least(LEAST_MEMORY, memory, "memory in bytes"), threads


@overload
def solver_for(
    rules: Rules, check: Check, memory: int | None = None, threads: int = 1
) -> "Searcher | ThreatSearcher": ...
@overload
def solver_for(
    rules: Rules, check: Check, memory: int | None = None, threads: int = 1, *, exact: Literal[True]
) -> "Tables | Searcher": ...
def solver_for(
    rules: Rules, check: Check, memory: int | None = None, threads: int = 1, *, exact: bool = False
) -> "Tables | Searcher | ThreatSearcher":
    """Return a search for who wins or, if `exact`, on solvable rules, what tells how soon too."""
    if exact and rules is STANDARD:
        return Tables()
    if rules.gravity:
        from ttt.solver.search import GravitySearcher

        return GravitySearcher(check, memory, threads)
    if is_solvable(rules):
        from ttt.solver.search import Searcher

        return Searcher(check, memory, threads)
    from ttt.solver._threats import ThreatSearcher

    return ThreatSearcher(check, memory)
