"""Which contenders are compared, and the speed that each comparison aims for."""

from typing import NamedTuple

# A trial solver, a plain depth-first search, took five times these nodes at about this rate.
TRIAL_RATE = 1_000_000

# The most nodes and the most seconds, or 0.
PROOF_TARGETS = {
    "5,5,4": (43_800, 0),
    "6,5,4": (20_200, 0),
    "7,4,4": (196_800, 0),
    "7,6,5": (1_100_000, 0),
    "8,4,4": (6_800_000, 0),
    "7,7,5": (0, 60),
    "9,4,4": (0, 60),
}


class Comparison(NamedTuple):
    work: str
    ours: float
    baseline: str
    theirs: float
    target: float

    @property
    def speed(self):
        return self.theirs / self.ours

    @property
    def is_met(self):
        return self.speed >= self.target


def comparisons(races):
    def duel(work, race, baseline, target):
        (theirs,) = (seconds for name, seconds in races[race].items() if name != "ttt")
        return Comparison(work, races[race]["ttt"], baseline, theirs, target)

    core_calls = [
        duel(f"`{race}`, the worst of seven", race, "the bare cffi call", 1 / 3)
        for race in races
        if race.startswith("core.")
    ]
    one, two = (races["simulate"][f"ttt, {threads} thread"] for threads in (1, 2))
    pgx = min(seconds for name, seconds in races["simulate"].items() if name.startswith("pgx"))
    slowest_pair = max(races["pairs"].values())
    return [
        duel("`batch.checkwin`, a state of 2²⁰", "checkwin 2^20", "NumPy `take`", 3),
        duel("`batch.checkwin`, a state of 2²⁴", "checkwin 2^24", "NumPy `astype`", 1 / 2),
        duel("`batch.ai_move`, a state of 2²⁰", "ai_move 2^20", "NumPy `take`", 1),
        min(core_calls, key=lambda row: row.speed),
        duel("a random game from Python", "random games", "OpenSpiel", 2.5),
        duel("the game tree from Python", "game tree", "OpenSpiel", 2),
        duel("`import ttt`", "import", "OpenSpiel", 1),
        duel("the first `best_move`", "first best_move", "OpenSpiel's alpha-beta", 30),
        duel("a later `best_move`", "later best_move", "a dict look-up", 1 / 2),
        duel("`audit` of `ai_move`", "audit ai_move", "only calling it", 1 / 10),
        duel("`audit` of a one-line agent", "audit first_free_cell", "only calling it", 1 / 10),
        Comparison("`simulate`, a random game", two, "pgx", pgx, 40),
        Comparison("`simulate`, two threads", two, "one thread", one, 1.7),
        Comparison("`simulate`, the slowest pair", slowest_pair, "random games", two, 1 / 3),
        duel("`SelfPlay.step`, a game of 1,024", "step 1024", "pgx", 8),
        duel("`SelfPlay.step`, a game of 65,536", "step 65536", "pgx", 5),
        duel("`aec_env`, a game", "aec", "PettingZoo", 5),
        duel("`prove`, 4,4,4", "prove 4,4,4", "easyAI", 1000),
        duel("Monte Carlo on 7,7,5, a simulation", "Monte Carlo 7,7,5", "OpenSpiel", 100),
    ]
