"""Plays every agent against every other."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import permutations
from random import Random
from threading import Event
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from ttt._runtime.checks import at_least, flag, optional_seed, short_repr
from ttt._runtime.control import checkpoint
from ttt._runtime.tasks import cores, counting_from, results_from, results_of
from ttt.agents.protocol import Agent
from ttt.agents.wrapper import wrap
from ttt.board import Board, require_unfinished
from ttt.game import Game
from ttt.player import Player
from ttt.simulation.matches import Match, PlayedGame, Tally, starting_boards, total_of
from ttt.simulation.standings import MatchResult, Pair, Standings

if TYPE_CHECKING:
    from concurrent.futures import Executor

_Played: TypeAlias = tuple[MatchResult, list[PlayedGame]]

_EMPTY = Board()


def tournament(
    agents: Iterable[str] | Mapping[str, Agent | str],
    games: int = 100,
    *,
    board: Board = _EMPTY,
    openings: Iterable[Board] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    executor: "Executor | None" = None,
    forfeit: bool = False,
    record: Callable[[Game], object] | None = None,
) -> Standings:
    """Have each ordered pair play `games` games, as `simulate` does, and rate the agents.

    `agents` is a list of built-in names, or a dict of agents by name. Every pair starts from the
    same `openings`, so each is played with both colours. With `forfeit`, an agent that raises or
    plays illegally loses that game, where otherwise the tournament would stop. `record`, if given,
    is called with each `Game`, whose tags name the players.

    With an `executor`, each ordered pair's games are one task. The result is the same as without
    it, unless an agent of yours remembers earlier games or has random numbers of its own.

    >>> list(tournament(["random", "perfect", "easy"], seed=1).elo)
    ['perfect', 'easy', 'random']
    """
    starts = list(map(require_unfinished, starting_boards(board, openings)))
    field = entrants(agents.items() if isinstance(agents, Mapping) else _by_name(agents), starts)
    if record is not None and not callable(record):
        raise TypeError(f"record must be a function that takes a Game, not {short_repr(record)}")
    terms = _Terms(
        at_least(1, games, "games"),
        starts,
        optional_seed(seed),
        None if threads is None else at_least(1, threads, "threads"),
        flag(forfeit, "forfeit"),
        keeps_games=record is not None,
    )
    tasks = {
        (x, o): partial(_play_match, (x, o), field[x], field[o], terms)
        for x, o in permutations(field, 2)
    }
    if executor is not None:
        played = dict(zip(tasks, results_from(executor, list(tasks.values())), strict=True))
    elif hosted := {name for name, agent in field.items() if wrap(agent).is_hosted}:
        played = _play_on_threads(tasks, hosted, min(threads or cores(), cores()))
    else:
        played = _play_in_order(tasks, terms.games)

    if record is not None:
        for x, o in tasks:
            for game in map(PlayedGame.as_game, played[x, o][1]):
                game.tags.update(x=x, o=o)
                record(game)
    return Standings._of_matches({pair: played[pair][0] for pair in tasks})


def entrants(
    entries: Iterable[tuple[str, Agent | str]], starts: Sequence[Board]
) -> dict[str, Agent | str]:
    """Return the agents by name, having refused what would stop the tournament halfway."""
    field: dict[str, Agent | str] = {}
    for name, agent in entries:
        if not isinstance(name, str):
            raise TypeError(
                f"a name is text, not {short_repr(name)}; give your own agents in a dict"
            )
        if name in field:
            raise ValueError(f"{short_repr(name)} is entered twice")
        for start in starts:
            wrap(agent).require_can_play(start)
        field[name] = agent
    if len(field) < 2:
        raise ValueError(f"a tournament needs at least 2 agents, not {len(field)}")
    return field


def _by_name(agents: Iterable[str]) -> list[tuple[str, str]]:
    if isinstance(agents, str) or not isinstance(agents, Iterable):
        raise TypeError(f"agents must be a list of names or a dict, not {short_repr(agents)}")
    return [(name, name) for name in agents]


class _Terms(NamedTuple):
    """What every match of a tournament has in common."""

    games: int
    starts: list[Board]
    seed: int | None
    threads: int | None
    forfeit: bool
    keeps_games: bool


def _play_match(names: Pair, x: Agent | str, o: Agent | str, terms: _Terms) -> _Played:
    # A pair's games depend on their names, and not on who else takes part.
    seed = None if terms.seed is None else Random(ascii((hex(terms.seed), *names))).getrandbits(64)
    x, o = (
        wrap(agent).for_match(None if seed is None else f"{seed:x}{side}")
        for side, agent in zip(Player, (x, o), strict=True)
    )
    match = Match(x, o, terms.games, terms.starts, seed, forfeit=terms.forfeit)
    # An opening that is listed twice is still one sample, but it would be two series.
    are_distinct = len({series.start for series in match.series}) == len(match.series)
    if match.series and are_distinct and not terms.keeps_games:
        return _count_in_bulk(match, terms.threads), []
    return _count_game_by_game(match, dict(zip(Player, names, strict=True)), terms.keeps_games)


def _count_in_bulk(match: Match, threads: int | None) -> MatchResult:
    """Only where all games ended alike is it worth playing them again to compare their moves."""
    tallies = match.series_tallies(threads)
    rated = [
        _once(tally) if max(tally) == sum(tally) and series.is_one_game() else tally
        for series, tally in zip(match.series, tallies, strict=True)
    ]
    return MatchResult(total_of(tallies), rated)


def _count_game_by_game(match: Match, names: dict[Player, str], keeps_games: bool) -> _Played:
    winners: dict[Board, Counter[Player | None]] = {}
    first_games: dict[Board, PlayedGame] = {}
    varied: set[Board] = set()
    forfeits: Counter[str] = Counter()
    causes: dict[str, str] = {}
    kept = []
    for game in match.games():
        winners.setdefault(game.start, Counter())[game.winner] += 1
        if game.moves != first_games.setdefault(game.start, game).moves:
            varied.add(game.start)
        if game.forfeit and game.winner:
            loser = names[game.winner.other]
            forfeits[loser] += 1
            causes.setdefault(loser, game.forfeit)
        if keeps_games:
            kept.append(game)
    tallies = {start: Tally(n[Player.X], n[Player.O], n[None]) for start, n in winners.items()}
    rated = [tally if start in varied else _once(tally) for start, tally in tallies.items()]
    return MatchResult(total_of(tallies.values()), rated, forfeits, causes), kept


def _once(tally: Tally) -> Tally:
    """Return the tally of a game that was only repeated, as if it had been played once."""
    return Tally(*(min(count, 1) for count in tally))


def _play_in_order(tasks: Mapping[Pair, Callable[[], _Played]], games: int) -> dict[Pair, _Played]:
    played: dict[Pair, _Played] = {}
    for pair, task in tasks.items():
        with counting_from(games * len(played)):
            played[pair] = task()
    return played


def _play_on_threads(
    tasks: Mapping[Pair, Callable[[], _Played]], hosted: set[str], threads: int
) -> dict[Pair, _Played]:
    """Play several matches at once, since the `hosted` bots think in processes of their own.

    A bot may remember earlier games, so it plays one match at a time, in an order that depends on
    the names alone.
    """
    ranks = {name: rank for rank, name in enumerate(sorted({x for x, _ in tasks}))}

    def round_of(pair: Pair) -> tuple[object, ...]:
        """Within a round no bot plays twice, so neighbours in the queue seldom wait."""
        x, o = map(ranks.__getitem__, pair)
        return x > o, (x + o) % len(ranks), x

    def play_after(earlier: list[Event], pair: Pair, is_over: Event) -> _Played:
        try:
            for match in earlier:
                match.wait()
            result, games = tasks[pair]()
            checkpoint(sum(result.tally))
            return result, games
        finally:
            is_over.set()

    pairs, queue = sorted(tasks, key=round_of), []
    latest: dict[str, Event] = {}
    for pair in pairs:
        bots, is_over = hosted.intersection(pair), Event()
        queue.append(partial(play_after, [latest[b] for b in bots if b in latest], pair, is_over))
        latest.update(dict.fromkeys(bots, is_over))
    with closing(results_of(queue, min(threads, len(hosted)))) as results:
        return dict(zip(pairs, results, strict=True))
