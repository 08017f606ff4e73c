"""A small arcade round one `GameView`: beat each opponent, in each game, to climb the ladder.

It shows what a host program does: it owns the loop and the keys, draws a panel of its own from
the view's callbacks, and changes the game and the opponent.
"""

import curses
from contextlib import suppress

from ttt import Board, Game, Player, variants
from ttt.tui import GameView

GAMES = ("tic-tac-toe", "connect4", "ultimate", "gomoku")
LADDER = ("random", "easy", "medium", "hard", "engine")
PANEL_WIDTH = 24


class Arcade:
    def __init__(self, screen: "curses.window") -> None:
        self.screen = screen
        self.name = GAMES[0]
        self.rungs = dict.fromkeys(GAMES, 0)  # how far the player has climbed in each game
        self.news: list[str] = []
        self.view = GameView(
            self.board_window(),
            panel=False,
            bindings={"undo": "z", "review": "v", "restart": "", "quit": "q"},
            colors={"x": curses.COLOR_GREEN, "o": curses.COLOR_MAGENTA},
            on_move=self.report_move,
            on_end=self.report_result,
        )
        self.start(self.name)

    def board_window(self) -> "curses.window":
        height, width = self.screen.getmaxyx()
        return curses.newwin(height, max(width - PANEL_WIDTH, 1))

    def start(self, name: str) -> None:
        self.name, self.news = name, []
        self.view.game = Game(Board(variants.named(name)))
        self.view.agents = {"o": LADDER[self.rungs[name]]}

    def report_move(self, game: Game) -> None:
        before, move = game.boards[-2], game.moves[-1]
        name = move if self.name == "tic-tac-toe" else before.move_name(move)  # as on the board
        self.news.append(f"{before.turn} played {name}")

    def report_result(self, game: Game) -> None:
        if game.board.winner is Player.X:
            self.rungs[self.name] = min(self.rungs[self.name] + 1, len(LADDER) - 1)
            self.news.append("You climb the ladder!")
        self.news.append("Space plays on.")

    def draw(self) -> None:
        wins, losses, draws = self.view.score
        lines = [("ARCADE", curses.A_BOLD), ("", 0)]
        for name, rung in self.rungs.items():
            lines.append(
                (f"{name:13}{LADDER[rung]:8}", curses.A_REVERSE if name == self.name else 0)
            )
        lines += [("", 0), (f"Won {wins}, lost {losses}, drawn {draws}", 0), ("", 0)]
        lines += [("Tab    next game", curses.A_DIM), ("Space  new round", curses.A_DIM), ("", 0)]
        lines += [(text, 0) for text in self.news[-8:]]

        self.screen.erase()
        left = self.view.window.getmaxyx()[1] + 1
        for y, (text, style) in enumerate(lines):
            with suppress(curses.error):  # the screen may be too small for the whole panel
                self.screen.addnstr(y, left, text, PANEL_WIDTH - 1, style)
        self.screen.noutrefresh()
        self.view.draw()
        curses.doupdate()

    def handle_key(self, key: int) -> None:
        if key == ord("\t"):
            self.start(GAMES[(GAMES.index(self.name) + 1) % len(GAMES)])
        elif key == ord(" "):
            self.start(self.name)
        elif key == curses.KEY_RESIZE:
            self.view.window = self.board_window()
        elif key == curses.KEY_MOUSE:
            for y, x in clicks():
                self.view.handle_click(y, x)
        else:
            self.view.handle_key(key)


def clicks() -> set[tuple[int, int]]:
    """Return the places pressed. A quick tap is two events behind one key, in either order."""
    events = []
    with suppress(curses.error):  # raised when no event is left
        for _ in range(2):
            events.append(curses.getmouse())
    return {(y, x) for _, x, y, _, buttons in events if buttons & curses.BUTTON1_PRESSED}


def main(screen: "curses.window") -> None:
    with suppress(curses.error):  # not every terminal can do these
        curses.curs_set(0)
        curses.use_default_colors()
    curses.mousemask(curses.BUTTON1_PRESSED | curses.BUTTON1_RELEASED)
    curses.mouseinterval(0)

    arcade = Arcade(screen)
    while True:
        arcade.view.update()
        arcade.draw()
        is_thinking = arcade.view.thinking
        screen.timeout(50 if is_thinking else -1)
        key = screen.getch()
        if key == ord("q") or (key == -1 and not is_thinking):  # -1 here is the end of input
            return arcade.view.close()
        arcade.handle_key(key)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        curses.wrapper(main)
