"""Which search serves which rules. Each one loads when it is first needed."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ttt._runtime.checks import at_least
from ttt.backends import active
from ttt.backends.fast_paths import FastPath, serves
from ttt.rules import Rules

if TYPE_CHECKING:
    from ttt.solver.engine_searches import BoardSearch
    from ttt.solver.search import Searcher

LEAST_MEMORY = 64 << 10


def checked_limits(memory: int | None, threads: int) -> tuple[int | None, int]:
    threads = at_least(1, threads, "threads")
    return None if memory is None else at_least(LEAST_MEMORY, memory, "memory in bytes"), threads


def in_c(path: FastPath, rules: Rules) -> bool:
    return serves(path, rules) and active() == "c"


def has_prover(rules: Rules) -> bool:
    """Return whether a backend's prover or Connect Four solver serves the rules."""
    # The Python backend keeps a prover only for the games that have certificates.
    return in_c("prover", rules) or in_c("connect4", rules) or serves("certifier", rules)


def few_cells(rules: Rules) -> int:
    """Return with how many cells in play the exact search still tells quickly how soon one wins."""
    return 26 if in_c("ultimate", rules) else 16


def solver_for(
    rules: Rules, check: Callable[[], None], memory: int | None = None, threads: int = 1
) -> "Searcher":
    """Return an exact search. It calls `check` between slices of work, which may raise to stop."""
    from ttt.solver.search import GravitySearcher, ProofNumberSearcher, UltimateSearcher

    if has_prover(rules):
        return (GravitySearcher if rules.gravity else ProofNumberSearcher)(check, memory, threads)
    if in_c("ultimate", rules):
        return UltimateSearcher(check, memory, threads)

    from ttt.solver.general import GeneralSearcher, ThreatSearcher

    return (ThreatSearcher if in_c("engine", rules) else GeneralSearcher)(check, memory, threads)


def engine_search_for(rules: Rules, memory: int) -> "BoardSearch":
    """Return a search that ranks moves, for one thread at a time. In C it keeps a table."""
    from ttt.solver.engine_searches import alpha_beta, monte_carlo, on_boards
    from ttt.solver.lines import is_won_by_lines

    if in_c("engine", rules):
        from ttt.backends.c import engine

        return on_boards(engine.new_search(rules, memory))
    if in_c("ultimate", rules):
        from ttt.backends.c import ultimate

        return ultimate.new_search(memory)
    return alpha_beta if is_won_by_lines(rules) else monte_carlo


def engine_nodes_per_millisecond(rules: Rules) -> int:
    """Return roughly how fast that search is, for budgets that must not depend on the clock."""
    if in_c("engine", rules):
        from ttt.backends.c.engine import NODES_PER_MILLISECOND
    elif in_c("ultimate", rules):
        from ttt.backends.c.ultimate import NODES_PER_MILLISECOND
    else:
        from ttt.solver.engine_searches import NODES_PER_MILLISECOND
    return NODES_PER_MILLISECOND
