"""The tables of the performance page. Each function is named after the file that times it."""

from typing import NamedTuple

from ttt.cli._bench import workloads


class Row(NamedTuple):
    """Times are in seconds, and ``None`` where a contender did not run."""

    work: str
    ours: float | None
    baseline: str = ""
    theirs: float | None = None


class Races(dict):
    """The best seconds an item, by race and then by contender."""

    def best(self, race, contender="ttt"):
        """A contender may have run in several ways, each named by what follows its name."""
        times = [time for name, time in self.get(race, {}).items() if name.startswith(contender)]
        return min(times, default=None)

    def row(self, work, race, baseline, contender=None, ours="ttt"):
        return Row(work, self.best(race, ours), baseline, self.best(race, contender or baseline))


def board(races):
    peers = "spooky-connect4", "pingv4"
    return [
        *(
            races.row(f"a random game, {game}", f"random games {game}", "OpenSpiel")
            for game in ["3×3", "4,4,4", "15,15,5", "ultimate", "Connect Four"]
        ),
        *(races.row("a random game, Connect Four", "random games Connect Four", p) for p in peers),
        races.row("the whole game tree, 3×3", "game tree", "OpenSpiel"),
        *(races.row("the tree to depth 6, Connect Four", "Connect Four tree", p) for p in peers),
        races.row("alpha-beta to depth 7 with a dict, Connect Four", "alpha-beta", "pingv4"),
    ]


def calls(races):
    core_calls = [race for race in races if race.startswith("core.")]
    rows = [
        races.row("a `ttt.core` call, where its checks cost most", r, "bare cffi")
        for r in core_calls
    ]
    return [
        races.row("`import ttt`", "import", "OpenSpiel", "pyspiel"),
        races.row("the first `best_move`", "first best_move", "OpenSpiel"),
        races.row("the first `best_move`", "first best_move", "easyAI"),
        races.row("a later `best_move`", "later best_move", "a dict", "dict"),
        Row("the first `audit(ai_move)`", races.best("first audit")),
        races.row("a later `audit(ai_move)`", "audit ai_move", "its calls alone", "calls alone"),
        min(rows, key=lambda row: row.theirs / row.ours),
    ]


def arrays(races):
    return [
        races.row("`batch.checkwin`, 2²⁰ states", "checkwin 2^20", "NumPy `take`", "table.take"),
        races.row("`batch.checkwin`, 2²⁴ states", "checkwin 2^24", "NumPy `astype`", "astype"),
        races.row("`batch.ai_move`, 2²⁰ states", "ai_move 2^20", "NumPy `take`", "table.take"),
        races.row("`batch.value`, 100,000 positions of 4,4,4", "value 4,4,4", "`solve`", "solve"),
    ]


def values(races):
    work = "`batch.values`, 20,000 positions of Connect Four"
    return [
        races.row(work, "move values", "a loop over `values`", "a loop"),
        races.row("the same, through Dask", "move values", "threads", "ttt", ours="Dask"),
    ]


def simulation(races):
    def random_games(game, baseline, contender=None):
        race = f"simulate random {game}"
        return races.row(f"`simulate`, {game}", race, baseline, contender, ours="ttt, 2")

    on_3x3, on_15x15 = (races.best(f"simulate random {game}") for game in ("3×3", "15,15,5"))
    return [
        random_games("3×3", "pgx"),
        random_games("3×3", "one thread", "ttt, 1"),
        random_games("Connect Four", "pgx"),
        random_games("7,7,5", "OpenSpiel"),
        random_games("15,15,5", "OpenSpiel"),
        races.row("`simulate`, ultimate, one thread", "simulate random ultimate", "OpenSpiel"),
        Row("the slowest pair of agents, 3×3", max(races["pairs"].values()), "random", on_3x3),
        Row(
            "`hard` against `hard`, 15,15,5",
            races.best("simulate hard 15,15,5"),
            "random",
            on_15x15,
        ),
    ]


def environments(races):
    def step(game, baseline, n=1024):
        return races.row(f"`SelfPlay.step`, {n:,} games of {game}", f"step {game} {n}", baseline)

    return [
        *(step(game, peer) for game in ("3×3", "Connect Four") for peer in ("pgx", "envpool")),
        step("3×3", "pgx", 65_536),
        *(step(g, base) for g in ("6,6,4", "15,15,5") for base in ("OpenSpiel", "fresh arrays")),
        *(
            races.row(
                f"vector environment, {n:,} games of 6,6,4", f"network {n}", "bare loop", "SelfPlay"
            )
            for n in (64, 1024)
        ),
        races.row("a whole game in `aec_env`, 3×3", "aec", "PettingZoo", "tictactoe_v3"),
    ]


def solving(races):
    one, two, small = "1 threads, 2048 MiB", "2 threads, 2048 MiB", "2 threads, 256 MiB"
    return [
        *(
            races.row(f"`{call}`, Connect Four {name}", f"{call} {name}", "BitBully")
            for name in ("middle games", "openings")
            for call in ("prove", "solve")
        ),
        races.row("`solve`, empty Connect Four", "empty board 1", "c4"),
        races.row("`solve`, empty Connect Four, two threads", "empty board 2", "c4"),
        Row("`analyze`, empty 5,5,4", races.best("analyze 5,5,4")),
        races.row(
            "`prove`, empty 8,8,5, two threads, 2 GiB", "prove 8,8,5", "one thread", one, two
        ),
        Row("`prove`, empty 8,8,5, two threads, 256 MiB", races.best("prove 8,8,5", small)),
    ]


def own_rules(races):
    games = {"misere 3x3": "misère 3×3", "misere 3x4": "misère 3×4", "own 3x4": "the usual 3×4"}
    return [
        races.row(f"`{call}`, {name} as a subclass", race, "easyAI", ours=call)
        for race, name in games.items()
        for call in ("prove", "solve")
    ]


def commands(races):
    return [
        Row("`ttt audit` of 30 quick bots, 3×3", races.best("grading a class")),
        Row("their `ttt tournament`, 10 games a pair", races.best("a class's tournament")),
        Row("`ttt analyze --file`, for each 3×3 row", races.best("file")),
        Row("`read_games`, for each SGF game of 60 moves", races.best("records")),
        Row("1,000 `puzzles`, 6,6,4", races.best("puzzles 6,6,4")),
    ]


def backends(races):
    return [
        races.row(f"{name}, a {workload.unit}", name, "Python", ours="C")
        for name, workload in workloads().items()
        if workload.group != "ladder"
    ]


_TABLES = (
    backends,
    board,
    calls,
    arrays,
    values,
    simulation,
    environments,
    solving,
    own_rules,
    commands,
)
PARTS = {table.__name__: table for table in _TABLES}
