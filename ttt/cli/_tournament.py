"""``ttt tournament``."""

import json
import math
from argparse import Namespace

from ttt.agents.protocol import brief
from ttt.cli._arguments import Parser
from ttt.cli._bots import HELP, bot_loader, expanded
from ttt.cli._output import complain, progress
from ttt.cli._simulate import add_match_options, openings_and_games, recorder
from ttt.simulation import Standings, tournament
from ttt.simulation.tournaments import entrants


def configure(parser: Parser) -> None:
    parser.add_argument("agents", nargs="+", metavar="AGENT", help=HELP)
    add_match_options(parser, games=100)


def run(arguments: Namespace) -> int:
    names = expanded(arguments.agents)
    if len(names) < 2:
        arguments.parser.error("name at least two agents")
    openings, games = openings_and_games(arguments)
    starts = list(openings)
    with (
        recorder(arguments, openings, 2 * games) as record,
        bot_loader(arguments, names, starts[0], alone=False) as loader,
    ):
        field = entrants([(n, loader.host(n) if loader.is_hosted(n) else n) for n in names], starts)
        with progress("bots loaded", len(loader.hosted)):
            left_out = loader.load_hosted(arguments.threads)
        field = {name: agent for name, agent in field.items() if name not in left_out}
        if len(field) < 2:
            for cause in left_out.values():
                complain(brief(cause))
            raise ValueError("fewer than two agents are left")
        with progress("games", len(field) * (len(field) - 1) * games):
            standings = tournament(
                field,
                games,
                openings=starts,
                seed=arguments.seed,
                threads=arguments.threads,
                forfeit=True,
                record=record,
            )

    if arguments.json:
        print(json.dumps({"games": games, **_members(standings), "left_out": left_out}))
    else:
        print(standings)
        if left_out:
            print("\nLeft out:", *(f"  {brief(cause)}" for cause in left_out.values()), sep="\n")
    return int(bool(standings.causes or left_out))


def _members(standings: Standings) -> dict[str, object]:
    return {
        "elo": standings.elo,
        "margin": {name: m if m < math.inf else None for name, m in standings.margin.items()},
        "tallies": [{"x": x, "o": o, **t._asdict()} for (x, o), t in standings.tallies.items()],
        "repeated": standings.repeated,
        "forfeits": standings.forfeits,
        "causes": standings.causes,
    }
