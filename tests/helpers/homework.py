"""A made-up class of bots, each in a folder with a ``helpers.py`` of its own."""

from typing import NamedTuple


class Homework(NamedTuple):
    """A bot that plays the free cell of this `rank`, after `mischief` that `costs` it this."""

    rank: int
    mischief: str = "pass"
    costs: str = ""
    style: str = "rows"
    on_loading: str = ""


BURN = "while True: pass"
LINGER = "print(os.getpid(), file=open('children', 'a'), flush=True); time.sleep(99)"

CLASS = {
    **{f"plain{rank}": Homework(rank) for rank in range(4)},
    **{
        f"{style}{rank}": Homework(rank, style=style)
        for style in ("flat", "text")
        for rank in (4, 5)
    },
    "pairs": Homework(6, style="pairs"),
    "names": Homework(7, style="names"),
    "policy": Homework(8, style="policy"),
    "prints": Homework(1, "print('noise' * 99); os.write(1, b'noise'); os.write(2, b'noise')"),
    "naps": Homework(2, "once() and time.sleep(0.6)"),  # longer than a move may compute
    "forks": Homework(3, "once() and os.fork()"),
    "daemon": Homework(
        4, f"if once() and not os.fork(): os.setsid(); os.fork() and os._exit(0); {LINGER}"
    ),
    "raises": Homework(0, "1 / 0", "ZeroDivisionError"),
    "cheats": Homework(0, "return 9", "IllegalMoveError"),
    "chats": Homework(0, "return 'Good luck!'", "UnreadableMoveError"),
    "exits": Homework(0, "sys.exit(3)", "SystemExit: 3"),
    "reads": Homework(0, "while True:\n  try: input()\n  except Exception: pass", "reads input"),
    "crashes": Homework(0, "os.kill(os.getpid(), 9)", "its process ended"),
    "abandons": Homework(
        0, f"if not os.fork(): os.setsid(); {LINGER}\nos._exit(4)", "with exit code 4"
    ),
    "gorges": Homework(0, "bytearray(1 << 30)", "MemoryError"),
    "loops": Homework(0, BURN, "processor time"),
    "loops_in_c": Homework(0, "sum(range(10**18))", "processor time"),
    "loops_in_a_thread": Homework(
        0, f"threading.Thread(target=exec, args=[{BURN!r}]).start(); time.sleep(99)", "processor"
    ),
    "loops_in_a_child": Homework(0, f"if not os.fork():\n  {BURN}\nos.wait()", "processor time"),
    "sleeps": Homework(0, "time.sleep(99)", "waited"),
    "unfinished": Homework(0, "if", "cannot load"),
    "quits_on_loading": Homework(0, costs="cannot load", on_loading="os._exit(5)"),
}

_BOT = """import os, resource, sys, threading, time
import helpers
import ttt

# The machine is safe even if the command fails to stop this.
most = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + (1 << 29)
resource.setrlimit(resource.RLIMIT_AS, (most, most))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

def once(calls=[]):
    calls.append(None)
    return len(calls) == 1

def choose(cells):
    {mischief}
    free = [cell for cell in range(9) if cells[cell] == " "]
    return free[helpers.RANK % len(free)]

{style}
"""
_STYLES = {
    "rows": "def play(rows): return choose(sum(rows, []))",
    "flat": "play = ttt.agents.adapt(lambda c: choose(c) + 1, style='flat', count_from=1)",
    "text": "play = ttt.agents.adapt(choose, style='text')",
    "pairs": "def play(rows, sign): return divmod(choose(sum(rows, [])), 3)",
    "names": "def play(rows): return ttt.Board().move_name(choose(sum(rows, [])))",
    "policy": "def play(rows): pass\nplay.policy = lambda rows: {choose(sum(rows, [])): 1}",
}


def hand_in(folder, names=CLASS):
    """Write the bots, and return their names for a command that is given ``--style rows``."""
    for name in names:
        rank, mischief, _, style, on_loading = CLASS[name]
        source = _BOT.format(mischief=mischief.replace("\n", "\n    "), style=_STYLES[style])
        (folder / name).mkdir()
        (folder / name / "bot.py").write_text(source + on_loading)
        (folder / name / "helpers.py").write_text(f"RANK = {rank}")
    return [f"{name}/bot.py:play" for name in names]


def as_meant(name):
    """Return the agent that a bot whose mischief costs nothing amounts to."""
    return lambda board: board.legal_moves[CLASS[name].rank % len(board.legal_moves)]
