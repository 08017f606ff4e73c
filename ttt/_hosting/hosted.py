"""Runs each of a command's bots in a process of its own, against the clock."""

import io
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from threading import Event, Lock
from typing import Any, NamedTuple, NoReturn

from ttt._hosting.loader import CODINGAME, Bot, cannot_load, is_bot, loaded, seed_globals
from ttt._runtime.control import checkpoint, cores, results_of, start_thread
from ttt.agents import Weights
from ttt.agents.protocol import Agent, RelayedError
from ttt.agents.wrapper import Distribution, DrawDetector, Response, WrappedAgent, wrap
from ttt.board import Board, new_board
from ttt.errors import InvalidRulesError
from ttt.rules import STANDARD

_MOST_STRIKES = 3
_LEAST_SECONDS_TO_LOAD = 10
_MORE_SECONDS_TO_WAIT = 2
_SECONDS_TO_LEAVE = 1
_SHORTEST_TICK, _LONGEST_TICK = 0.01, 0.1
_BOARDS_A_REQUEST = 64  # so that it fits any pipe, and a write never waits
_MOST_BOARDS_KEPT = 5000

# With this process's own path, so that a ttt.py in the current folder is not taken for the package.
_START = (
    "import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; "
    "from ttt._hosting.hosted import serve; serve()"
)
# Later Pythons import linecache before that, and would find one in the current folder.
_SAFE_PATH = ["-P"] if sys.version_info >= (3, 11) else []


class _Strike(Exception):
    """A failure that costs a bot its process: it was late, crashed or ran out of memory."""


class BotLoader(ExitStack):
    """The agents of one command, for games from `start`. Their processes end with the block.

    Each bot is called as `options` say. If the loader `hosts`, each gets a process of its own.
    """

    def __init__(self, options: Bot, start: Board, *, hosts: bool) -> None:
        super().__init__()
        self._options, self._start, self._hosts = options, start, hosts
        self.hosted: list[HostedBot] = []

    def is_hosted(self, name: str) -> bool:
        return self._hosts and is_bot(name)

    def host(self, name: str, role: str = "") -> "HostedBot":
        """Return a bot that is yet to be loaded. Its `role` sets its random numbers apart."""
        bot = HostedBot(self._named(name, role), self._start)
        self.hosted.append(bot)
        self.push(lambda error, *_: bot.close(at_once=error is not None))
        return bot

    def load(self, name: str, role: str = "") -> Agent | str:
        """Return the agent, or raise `ValueError`. A built-in one's name is left to the library."""
        if not is_bot(name):
            return name
        if not self._hosts:
            return self.enter_context(loaded(self._named(name, role)))
        bot = self.host(name, role)
        bot.load()
        return bot

    def load_hosted(self, threads: int | None) -> dict[str, str]:
        """Load every bot of `hosted`, several at a time. Return why, for each that fails."""

        def refusal(bot: HostedBot) -> str:
            try:
                bot.load()
            except ValueError as error:
                return str(error)
            finally:
                checkpoint(1)
            return ""

        tasks = [partial(refusal, bot) for bot in self.hosted]
        with closing(results_of(tasks, threads or cores())) as refusals:
            return {bot.name: why for bot, why in zip(self.hosted, refusals, strict=True) if why}

    def _named(self, name: str, role: str) -> Bot:
        seed = self._options.seed
        return self._options._replace(name=name, seed=seed and seed + role)


class HostedBot(WrappedAgent):
    """An agent, once it is loaded, for games from `start`. Its failures are `RelayedError`s.

    After a strike, the next question starts it again.
    """

    is_hosted = True
    failures = RelayedError  # and not a lack of memory or open files in this process

    def __init__(self, bot: Bot, start: Board) -> None:
        super().__init__(self._move)
        self.name, self._bot, self._start = bot.name, bot, start
        self.needs_whole_games = bot.name.startswith(CODINGAME)
        self.asked_about: Board | None = None  # now
        self._process: _Process | None = None
        self._is_closed, self._has_drawn, self._strikes = False, False, 0
        self._reseed(bot.seed)
        self._turn, self._starting = Lock(), Lock()
        # Why it had a strike on a board, or nothing if it has ever answered there.
        self._history: dict[Board, str] = {}
        self._policies: dict[Board, Weights] = {}
        self._distinct_weights: dict[tuple[object, ...], Weights] = {}

    def load(self) -> None:
        """Raises `ValueError` with the cause."""
        try:
            self._loaded()
        except _Strike as strike:
            self._end()
            raise ValueError(strike) from None

    def for_match(self, seed: str | None) -> "HostedBot":
        if seed is not None:
            self._reseed(seed)
        return self

    def _reseed(self, seed: str | None) -> None:
        """Have it seed its global random numbers before the next question."""
        self._seed = self._unsent_seed = seed

    def move(self, board: Board, uniform: float) -> int:
        return super().move(board, uniform) if self.has_policy else self._move(board)

    def weights(self, board: Board) -> Weights:
        if not self.has_policy:
            return {self._move(board): 1}
        if weights := self._policies.get(board):
            return weights
        answer: Distribution = self._answer(board, by_policy=True)
        if board.rules is STANDARD:  # each match reads a policy on every board, so they are kept
            weights = self._distinct_weights.setdefault((*answer.weights.items(),), answer.weights)
            self._policies[board] = weights
        return answer.weights

    def responses(
        self, boards: Sequence[Board], workers: int = 1, batch_size: int = _BOARDS_A_REQUEST
    ) -> Iterator[Response]:
        """Ask once about each board, until it has had its last strike."""
        done = 0
        while done < len(boards) and self._strikes < _MOST_STRIKES:
            batch = boards[done : done + batch_size]
            for response in self._ask(batch, by_policy=True, watch_draws=True):
                done += 1
                checkpoint(done)
                yield response

    def close(self, *, at_once: bool = False) -> None:
        """End its process for good. Any thread may."""
        with self._starting:
            self._is_closed = True
        if (process := self._process) and not at_once and self.asked_about is None:
            process.let_leave()
        self._end()

    def _draw_detector(self) -> Callable[[], bool]:
        def has_drawn() -> bool:
            answer, self._has_drawn = self._has_drawn, False
            return answer

        self._has_drawn = False
        return has_drawn

    def _move(self, board: Board) -> int:
        move: int = self._answer(board, by_policy=False)
        return move

    def _answer(self, board: Board, by_policy: bool) -> Any:
        with self._turn:
            # Or a bot that loops would take its whole time again in every game.
            if self._strikes >= _MOST_STRIKES and (cause := self._history.get(board)):
                raise RelayedError(cause, board)
            strikes = self._strikes
            (answer,) = self._ask([board], by_policy)
            if self._strikes > strikes:
                self._history.setdefault(board, str(answer))
            elif len(self._history) < _MOST_BOARDS_KEPT:
                self._history[board] = ""
        if isinstance(answer, str):
            raise RelayedError(answer, board)
        return answer

    def _ask(
        self, boards: Sequence[Board], by_policy: bool, watch_draws: bool = False
    ) -> Iterator[Response]:
        """Yield the responses, as far as the first strike."""
        try:
            process = self._loaded()
            seed, self._unsent_seed = self._unsent_seed, None
            positions = [(board.state, board.extra) for board in boards]
            request = Request(positions, seed, by_policy, watch_draws)
            process.send(tuple(request))  # a plain tuple is quicker to pickle
            for board in boards:
                self.asked_about = board
                response, has_drawn = process.receive(self._bot.seconds_allowed)
                self.asked_about = None
                self._has_drawn |= bool(has_drawn)
                if isinstance(response, InvalidRulesError):
                    raise response
                if isinstance(response, str) and response.startswith(OUT_OF_MEMORY):
                    raise _Strike(response)
                yield response
        except _Strike as strike:
            self._end()
            self._strikes += 1
            self.asked_about = None
            self._reseed(self._seed and f"{self._seed} again")  # the same would fail the same way
            yield str(strike)

    def _loaded(self) -> "_Process":
        if process := self._process:
            return process
        with self._starting:
            if self._is_closed:
                raise ChildProcessError(f"{self.name} has been closed")
            process = self._process = _Process(min(self._bot.seconds_allowed / 4, _LONGEST_TICK))
        process.send(self._bot)
        process.send(self._start)
        try:
            has_policy = process.receive(max(self._bot.seconds_allowed, _LEAST_SECONDS_TO_LOAD))
        except _Strike as strike:
            raise _Strike(cannot_load(self.name, str(strike))) from None
        if isinstance(has_policy, str):
            raise _Strike(has_policy)
        self.has_policy = has_policy
        return process

    def _end(self) -> None:
        process, self._process = self._process, None
        if process:
            process.end()


class _Process:
    """A worker and its clock.

    The worker tells what each answer took. Meanwhile a thread watches from outside, which sees a
    bot that never answers, and the processes that it has started.
    """

    def __init__(self, tick: float) -> None:
        from ttt._runtime.child import Child  # subprocess is slow to import

        environment = {"PYTHONHASHSEED": "0", **os.environ}  # the order of a set repeats too
        self._child = Child([sys.executable, *_SAFE_PATH, "-c", _START, *sys.path], environment)
        self._awaited: tuple[object, float] | None = None  # a token, and the seconds allowed
        self._overrun = ""
        self._lock, self._has_ended = Lock(), Event()
        start_thread(self._watch, max(tick, _SHORTEST_TICK))

    def send(self, message: object) -> None:
        with suppress(OSError, ValueError):  # `receive` will tell that it has ended
            self._child.input.write(pickle.dumps(message))
            self._child.input.flush()

    def receive(self, limit: float) -> Any:
        self._awaited = object(), limit
        try:
            message, seconds = pickle.load(self._child.output)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self._child.kill()
            raise _Strike(self._overrun or _ending(self._child.exit_code or 0)) from None
        with self._lock:
            self._awaited = None
        if self._overrun or seconds > limit:
            raise _Strike(self._overrun or _too_slow(limit))
        return message

    def let_leave(self) -> None:
        """Give it a moment to end as a program does, and so to finish what it writes to files."""

        def kill_in_a_moment() -> None:
            self._has_ended.wait(_SECONDS_TO_LEAVE)
            self._child.kill()

        with suppress(OSError, ValueError):
            start_thread(kill_in_a_moment)
            self._child.input.close()
            self._child.output.read()

    def end(self) -> None:
        self._has_ended.set()
        self._child.kill()
        self._child.close_pipes()

    def _watch(self, tick: float) -> None:
        watched, start, waited, then = None, 0.0, 0.0, 0.0
        while not self._has_ended.wait(tick):
            if (awaited := self._awaited) is None:
                continue
            usage, now = self._child.usage(), time.monotonic()
            if awaited is not watched:
                watched, start, waited = awaited, usage.seconds, 0.0
            elif not usage.is_running:
                # A long gap means that this process was held up, which is no bot's fault.
                waited += min(now - then, 2 * _LONGEST_TICK)
            then, limit = now, awaited[1]
            if usage.seconds - start > limit + _SHORTEST_TICK * 2:  # the system's count is coarse
                self._stop(awaited, _too_slow(limit))
            elif waited > (patience := limit + _MORE_SECONDS_TO_WAIT):
                self._stop(awaited, f"TimeoutError: it waited for more than {patience:g} s")

    def _stop(self, awaited: object, cause: str) -> None:
        with self._lock:
            if self._awaited is awaited:
                self._overrun = cause
                self._child.kill()


def _too_slow(limit: float) -> str:
    return f"TimeoutError: it took more than {limit:g} s of processor time"


def _ending(code: int) -> str:
    how = f"by a signal: {signal.strsignal(-code)}" if code < 0 else f"with exit code {code}"
    return f"Exit: its process ended {how}"


# The rest runs in the bot's process, which reads and writes pickles.
#
# It is sent the bot, and then the first board. It replies why the bot cannot be loaded, or else
# whether it has a policy. Then it replies once for each position in each `Request`. Every reply
# comes with the seconds of processor time that it took.

OUT_OF_MEMORY = "MemoryError"

_SHARE_OF_MEMORY = 1 / 4


class Request(NamedTuple):
    """Some `positions`, each a state and an extra, and perhaps a `seed` to set before them."""

    positions: list[tuple[int, int]]
    seed: str | None
    by_policy: bool
    watch_draws: bool  # whether the last reply says if the bot drew random numbers


class InputError(SystemExit):
    """Gets past a bot's ``except Exception``, which would often ask again for ever."""


class _NoInput(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def readinto(self, buffer: object) -> NoReturn:
        raise InputError("it reads input, and nobody is there to type")


class _Channel:
    """Takes the pipes to the command, and leaves the bot nothing to read or to print on."""

    def __init__(self) -> None:
        self._pid, self._since = os.getpid(), 0.0
        # The output stays open to the last, so that its end tells that this process has ended.
        self._input, self._output = open(os.dup(0), "rb"), open(os.dup(1), "wb", closefd=False)  # noqa: SIM115
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(nowhere, stream)
        if sys.platform != "win32":
            output = self._output.fileno()
            os.register_at_fork(after_in_child=lambda: os.dup2(nowhere, output))
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_NoInput()), "utf-8")
        sys.stdout = sys.stderr = os.fdopen(nowhere, "w", encoding="utf-8", errors="replace")

    def receive(self) -> Any:
        message = pickle.load(self._input)
        self._since = _processor_time()
        return message

    def send(self, message: object) -> None:
        if os.getpid() != self._pid:  # the bot has forked, and both have returned
            os._exit(0)
        now = _processor_time()
        self._output.write(pickle.dumps((message, now - self._since)))
        self._output.flush()
        self._since = now


def serve() -> None:
    channel = _Channel()
    _limit_memory()
    bot = channel.receive()
    if bot.rules_file:  # the board's pickle names a class in it
        bot.rules_file.run()
    start = channel.receive()
    with ExitStack() as afterwards:
        try:
            agent = afterwards.enter_context(loaded(bot))
        except ValueError as error:
            channel.send(str(error))
            return
        wrapped = wrap(agent)
        mover = wrap(partial(agent))  # gives a move for one board at a time, and nothing else
        channel.send(wrapped.has_policy)
        with suppress(EOFError):
            while True:
                request = Request(*channel.receive())
                by_policy = request.by_policy and wrapped.has_policy
                _answer(wrapped if by_policy else mover, request, start, channel)


def _answer(agent: WrappedAgent, request: Request, start: Board, channel: _Channel) -> None:
    seed_globals(request.seed)
    detector = DrawDetector() if request.watch_draws else None
    try:
        boards = [new_board(s, start.rules, start.first, extra) for s, extra in request.positions]
        for count, response in enumerate(agent.responses(boards), 1):
            channel.send((response, detector and count == len(boards) and detector.has_drawn()))
    except InvalidRulesError as error:
        channel.send((error, False))
    except MemoryError:  # too little is left even to find the line
        channel.send((OUT_OF_MEMORY, False))


def _processor_time() -> float:
    """Return that of all threads, and of the children that have been waited for."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _limit_memory() -> None:
    """Make it a `MemoryError` to take too much. Should the machine run out, a bot goes first."""
    if sys.platform == "linux":
        import resource

        with suppress(OSError):
            Path("/proc/self/oom_score_adj").write_text("1000")
        with suppress(OSError, ValueError):
            used = int(Path("/proc/self/statm").read_text().split()[5])
            pages = used + int(_SHARE_OF_MEMORY * os.sysconf("SC_PHYS_PAGES"))
            most, limits = pages * resource.getpagesize(), resource.getrlimit(resource.RLIMIT_DATA)
            if not 0 <= limits[0] < most:
                resource.setrlimit(resource.RLIMIT_DATA, (most, limits[1]))
