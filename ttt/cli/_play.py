"""Plain ``ttt``: the game."""

import os
import sys
from argparse import Namespace
from contextlib import nullcontext

from ttt._hosting.loader import is_bot
from ttt._runtime.checks import short_repr
from ttt._runtime.control import Deadline
from ttt._runtime.process import errors_off_the_screen, is_terminal, signals_as_exits, without_input
from ttt.agents.asking import find_agent
from ttt.agents.engines import engine
from ttt.backends.fast_paths import MOST_SOLVABLE_CELLS
from ttt.board import Board, require_unfinished
from ttt.cli._arguments import Parser, first_board, player, seconds
from ttt.cli._bots import HELP, BotLoader, add_bot_options
from ttt.game import Game
from ttt.player import Player
from ttt.rules import Rules, variant_name
from ttt.tui.command_match import HUMAN, CommandMatch, Save, builtin_opponents, read_save
from ttt.tui.line_mode import play_lines
from ttt.tui.match import THINKING_SECONDS, default_opponent
from ttt.tui.numbering import NUMBERINGS, Numbering


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--opponent",
        metavar="NAME",
        help=f"{HELP}. The names are {', '.join(builtin_opponents(Rules()))} "
        "(default: classic, or engine beyond 3x3)",
    )
    parser.add_argument(
        "--think",
        type=seconds,
        default=THINKING_SECONDS,
        metavar="S",
        help=f"an engine's seconds for a move or a hint (default: {THINKING_SECONDS:g})",
    )
    parser.add_argument("--side", type=player, metavar="x|o", help="your mark (default: x)")
    parser.add_first()
    parser.add_seed()
    parser.add_argument(
        "--keys",
        choices=NUMBERINGS,
        default=NUMBERINGS[0],
        metavar="|".join(NUMBERINGS),
        help="how the cells are numbered (default: 0-8)",
    )
    parser.add_argument("--plain", action="store_true", help="play line by line, without curses")
    parser.add_rules()
    parser.add_argument("--board", metavar="TEXT", help="start from this position")
    parser.add_argument(
        "--save", metavar="PATH", help="keep the game in this file, and resume it if it is there"
    )
    add_bot_options(parser)


def run(arguments: Namespace) -> int:
    saved = None if arguments.save is None else read_save(arguments.save)
    game, side, name = _chosen_game(arguments, saved), arguments.side, arguments.opponent
    rules = game.board.rules
    side = side or (saved and saved.side) or Player.X
    if name is None:
        name = (saved and saved.opponent) or default_opponent(rules)
    if not Deadline(arguments.think).is_set:
        arguments.parser.error("--think needs a time that ends")
    try:
        Numbering(arguments.keys, rules)
        _check_opponent(name, rules)
    except ValueError as error:
        arguments.parser.error(str(error))

    save = arguments.save and os.path.realpath(arguments.save)  # a bot may change the folder
    on_screen = not arguments.plain and has_screen()
    source, out = sys.stdin, sys.stdout
    muffled = errors_off_the_screen() if on_screen else nullcontext()
    roster = BotLoader(arguments, [name], game.start, alone=True, think=arguments.think)
    with signals_as_exits(), without_input(), muffled, roster:
        ready = {HUMAN: None, "engine": engine(arguments.think, seed=arguments.seed)}
        opponents = {
            n: ready[n] if n in ready else find_agent(roster.load(n), arguments.seed)
            for n in dict.fromkeys([*builtin_opponents(rules), name])
        }
        match = CommandMatch(game, arguments.keys, side, opponents, name, save)
        match.think = arguments.think
        if match.save_failure:
            raise ValueError(match.save_failure)
        if on_screen:
            _play_on_screen(match)
        else:
            play_lines(match, source, out)
    if match.save_failure:
        raise ValueError(match.save_failure)
    return 0


def _chosen_game(arguments: Namespace, saved: Save | None) -> Game:
    """Return the saved game or else a new one. No option may contradict where it starts."""
    if arguments.board is not None:
        options = {name: getattr(arguments, name) for name in ("k", "first", "gravity", "exactly")}
        try:
            start = require_unfinished(Board.parse(arguments.board, **options))
        except ValueError as error:
            raise ValueError(str(error).replace("say first=", "give --first ")) from None
    elif saved:
        start = saved.game.start
    else:
        start = first_board(arguments)
    game = saved.game if saved else Game(start)

    rules = game.start.rules
    facts = [
        (arguments.size, (rules.rows, rules.cols), "--size", f"is {rules.rows}x{rules.cols}"),
        (arguments.k, rules.k, "--k", f"has k={rules.k}"),
        (arguments.gravity or None, rules.gravity, "--gravity", "has no gravity"),
        (arguments.exactly or None, rules.exactly, "--exactly", "is won by a longer run too"),
        (arguments.first, game.start.first, "--first", f"was begun by {game.start.first}"),
        (start, game.start, "--board", "starts from another position"),
    ]
    for given, actual, option, fact in facts:
        if given not in (None, actual):
            source = f"the game in {arguments.save}" if saved else "the board"
            arguments.parser.error(f"{option} does not fit {source}, which {fact}")
    return game


def _check_opponent(name: str, rules: Rules) -> None:
    if name in builtin_opponents(rules) or is_bot(name):  # loading it will tell
        return
    if name in builtin_opponents(Rules()) and (variant := variant_name(rules)):
        fault = f"{name} does not play with --{variant}"
    elif name in builtin_opponents(Rules(4, 4)):
        fault = f"{name} plays at most {MOST_SOLVABLE_CELLS} cells"
    elif name in builtin_opponents(Rules()):
        fault = f"{name} plays 3x3 only"
    else:
        fault = f"there is no opponent named {short_repr(name)}"
    raise ValueError(f"{fault}; choose from {', '.join(builtin_opponents(rules))}")


def has_screen() -> bool:
    if not (is_terminal(sys.stdin) and is_terminal(sys.stdout)):
        return False
    try:
        from ttt.tui.loop import can_draw
    except ImportError:  # this Python has no curses
        return False
    return can_draw()


def _play_on_screen(match: CommandMatch) -> None:
    from ttt.tui.command_view import CommandView
    from ttt.tui.loop import full_screen, run_view

    with full_screen() as screen:
        run_view(CommandView(screen, match))
