"""Plain ``ttt``: the game. It turns its options into those of `ttt.tui.run`, like any host."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from ttt._formats.notation import is_built_in
from ttt._hosting.loader import is_bot
from ttt._runtime.checks import short_repr
from ttt._runtime.control import Deadline, checkpoint
from ttt._runtime.process import errors_off_the_screen, is_terminal, without_input
from ttt.board import Board, require_unfinished
from ttt.cli import complain, progress
from ttt.cli._arguments import Parser, first_board, move_labels, player, rules_options, seconds
from ttt.cli._bots import HELP, add_bot_options, bot_loader
from ttt.game import Game
from ttt.player import Player
from ttt.rules import STANDARD, Rules
from ttt.tui import SaveFile
from ttt.tui.controls import (
    HUMAN,
    NUMBERINGS,
    RecordedGame,
    builtin_opponents,
    check_numbering,
    ranked_opponents,
    recorded,
)
from ttt.tui.line_mode import LineMode
from ttt.tui.match import THINKING_SECONDS, Match, default_opponent

_MOST_FAULTS_TOLD = 10


def configure(parser: Parser) -> None:
    add = parser.add_argument_group("the players").add_argument
    add(
        "--opponent",
        metavar="NAME",
        help=f"{HELP}. From the weakest up, the names are "
        f"{', '.join(ranked_opponents(STANDARD, [])[:-1])}; {HUMAN} is a second person "
        "(default: classic on 3x3, and otherwise engine)",
    )
    add("--side", type=player, metavar="x|o", help="your mark (default: x)")
    add("--first", type=player, metavar="x|o", help="who begins (default: x)")
    add(
        "--think",
        type=seconds,
        default=THINKING_SECONDS,
        metavar="S",
        help=f"the engine's seconds for a move or a hint (default: {THINKING_SECONDS:g})",
    )
    add("--seed", type=int, metavar="N", help="make the opponent repeatable")

    add = parser.add_argument_group("positions and files").add_argument
    add("--board", metavar="TEXT", help="start from this position, such as X../.O./...")
    add("--save", metavar="PATH", help="keep the game in this file, and resume it if it is there")
    add("--open", metavar="PATH", help="look through a record or a save, without changing it")
    parser.add_rules()

    screen = parser.add_argument_group("the screen")
    screen.add_argument(
        "--keys",
        choices=NUMBERINGS,
        default=NUMBERINGS[0],
        metavar="|".join(NUMBERINGS),
        help="how the cells of a 3x3 board are numbered (default: 0-8)",
    )
    parser.add_rows_from(screen)
    screen.add_argument("--plain", action="store_true", help="play line by line, without curses")
    add_bot_options(parser)


def run(arguments: Namespace) -> int:
    if not Deadline(arguments.think).is_set:
        arguments.parser.error("--think needs a time that ends")
    on_screen = not arguments.plain and _has_screen()
    source, out = sys.stdin, sys.stdout  # a bot gets neither
    options = {name: getattr(arguments, name) for name in ("keys", "think", "seed", "side")}
    options["rows_from"] = move_labels(arguments).rows_from
    is_game = arguments.open is None
    with _game(arguments, on_screen) if is_game else nullcontext(_record(arguments)) as more:
        if on_screen:
            from ttt.tui import loop

            with loop.full_screen() as screen:
                loop.run(screen, **options | more)
        else:
            LineMode(Match(**options | more), source, out).play()
    return 0


@contextmanager
def _game(arguments: Namespace, on_screen: bool) -> Iterator[dict[str, Any]]:
    """Yield the options for a game against the opponent, which stays loaded meanwhile."""
    save = None if arguments.save is None else SaveFile(arguments.save, _own_rules(arguments))
    game = _chosen_game(arguments, save.game if save else None)
    rules, name = game.start.rules, arguments.opponent
    side = arguments.side or (save and save.side) or Player.X
    if name is None:
        name = (save and save.opponent) or default_opponent(rules)
    try:
        check_numbering(arguments.keys, rules)
        _check_opponent(name, rules)
    except ValueError as error:
        arguments.parser.error(str(error))

    with (
        without_input(),
        errors_off_the_screen() if on_screen else nullcontext(),
        bot_loader(arguments, [name], game.start, alone=True, think=arguments.think) as bots,
    ):
        opponent = bots.load(name)
        if save and save.game is None:
            save.write(game, side, name)
            _require_saved(save)
        yield {
            "game": game,
            "agents": {} if name == HUMAN else {side.other: opponent},
            "opponents": {name: opponent} if is_bot(name) else {},
            "side": side,
            "save": save,
        }
    _require_saved(save)


def _require_saved(save: SaveFile | None) -> None:
    if save and save.problem:
        raise ValueError(save.problem)


def _own_rules(arguments: Namespace) -> Rules | None:
    """Return the rules of the user's own class, which no notation can name."""
    if arguments.game is None or is_built_in(arguments.game):
        return None
    return first_board(arguments).rules


def _chosen_game(arguments: Namespace, saved: Game | None) -> Game:
    """Return the saved game or else a new one. No option may contradict where it starts."""
    start = None if arguments.board is None else _given_board(arguments)
    game = saved.copy() if saved else Game(start or first_board(arguments))
    conflict = rules_options(arguments).conflict(game.start.rules)
    if arguments.first not in (None, game.start.first):
        conflict = "--first", f"was begun by {game.start.first}"
    elif start not in (None, game.start):
        conflict = "--board", "starts from another position"
    if conflict and (saved or start):
        option, fact = conflict
        source = f"the game in {arguments.save}" if saved else "the board"
        arguments.parser.error(f"{option} does not fit {source}, which {fact}")
    return game


def _given_board(arguments: Namespace) -> Board:
    if arguments.game is None:
        options = {name: getattr(arguments, name) for name in ("k", "gravity", "exactly")}
    else:
        options = {"rules": first_board(arguments).rules}
    try:
        return require_unfinished(Board.parse(arguments.board, first=arguments.first, **options))
    except ValueError as error:
        raise ValueError(str(error).replace("say first=", "give --first ")) from None


def _check_opponent(name: str, rules: Rules) -> None:
    if name in builtin_opponents(rules) or is_bot(name):  # loading it will tell
        return
    if name in builtin_opponents(Rules(4, 4)):
        fault = f"{name} does not play a game as large as this"
    elif name in builtin_opponents(STANDARD):
        fault = f"{name} plays 3x3 tic-tac-toe only"
    else:
        fault = f"there is no opponent named {short_repr(name)}"
    raise ValueError(f"{fault}; choose from {', '.join(ranked_opponents(rules, []))}")


def _record(arguments: Namespace) -> dict[str, Any]:
    """Return the options for looking through the file of ``--open``."""
    from ttt._formats.records import open_records, rules_in_words  # so that a game starts sooner

    for option in ("save", "board", "first", "opponent"):
        if getattr(arguments, option) is not None:
            arguments.parser.error(f"--open shows a file as it is, so it takes no --{option}")
    games: list[RecordedGame] = []
    faults = []
    with (
        open_records(arguments.open, rules_options(arguments)) as (kind, records),
        progress("games"),
    ):
        labels = move_labels(arguments, kind.rows_from)
        for line, game in records:
            if isinstance(game, Game):
                games += recorded([kind.as_drawn(game, labels)])
                checkpoint(len(games))
            else:
                faults.append(f"line {line}: {game}")
    for fault in faults[:_MOST_FAULTS_TOLD]:
        complain(fault)
    if len(faults) > _MOST_FAULTS_TOLD:
        complain(f"{len(faults) - _MOST_FAULTS_TOLD:,} more games cannot be read")
    if not games:
        raise ValueError(f"{arguments.open} holds no game that can be shown")
    for rules in dict.fromkeys(game.start.rules for game in games):
        complain(f"using the rules {rules_in_words(rules)}")
    return {"record": games, "rows_from": labels.rows_from}


def _has_screen() -> bool:
    if not (is_terminal(sys.stdin) and is_terminal(sys.stdout)):
        return False
    try:
        from ttt.tui.loop import can_draw
    except ImportError:  # this Python has no curses
        return False
    return can_draw()
