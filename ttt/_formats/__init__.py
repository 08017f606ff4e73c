"""Text in and out: boards, moves, tables of boards, and records of games."""
