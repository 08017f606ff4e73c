"""Beat the classic AI from Python, then ask where it went wrong."""

import ttt

game = ttt.Game()
for move in (7, 2, 3, 8, 6):
    game.push(move)
    if not game.board.is_over:
        game.push(ttt.ai_move(game.board))
print(f"{game.board}\n{game.board.winner} wins on {game.board.winning_line}")

board = ttt.Board()
for move in game.moves:
    solution = ttt.solve(board)
    if ttt.analyze(board)[move].winner is not solution.winner:
        print(f"On {board.notation}, {board.turn} played {move}. Best: {solution.best_moves}")
    board = board.play(move)
