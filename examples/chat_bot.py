"""One turn of a chat bot: text in, reply out, and the game stored as JSON in between."""

import sys

import ttt

OPPONENT = ttt.agents.hard()


def take_turn(message: str, saved: str | None) -> tuple[str, str | None]:
    """Return the reply, and what to store for this chat (``None`` between games)."""
    game = ttt.Game.from_json(saved) if saved else ttt.Game()
    if message.strip().lower() == "hint":
        return f"Try cell {ttt.best_move(game.board)}.", saved
    try:
        game.push(message)
    except ttt.IllegalMoveError as error:
        return f"Sorry, {error}.", saved

    reply = ""
    if not game.board.is_over:
        game.push(OPPONENT(game.board))
        reply = f"I play {game.moves[-1]}.\n"
    reply += str(game.board)
    if not game.board.is_over:
        return reply, game.to_json()
    ending = {ttt.Player.X: "You win!", ttt.Player.O: "I win.", None: "Draw."}[game.board.winner]
    return f"{reply}\n{ending}", None


if __name__ == "__main__":
    stored = None
    for line in sys.stdin:
        answer, stored = take_turn(line.strip(), stored)
        print(answer)
