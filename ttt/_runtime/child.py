"""A child process, which together with all that it starts never outlives its owner."""

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from threading import RLock
from typing import IO, NamedTuple


class Usage(NamedTuple):
    """The processor's `seconds` so far, and whether any thread `is_running` or waits for a core."""

    seconds: float
    is_running: bool


class Child:
    """Starts at once, with pipes for `input` and `output`. Raises `OSError` if it cannot."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str] | None = None):
        self._family = _Family(command, environment)
        process = self._family.process
        assert process.stdin is not None
        assert process.stdout is not None
        self.input: IO[bytes] = process.stdin
        self.output: IO[bytes] = process.stdout
        self.exit_code: int | None = None
        self._lock = RLock()

    def usage(self) -> Usage:
        """Return what it and its descendants have used: nothing, but on Linux and Windows."""
        return self._family.usage()

    def kill(self) -> None:
        """End them all, and set `exit_code`. Any thread may, and a wait for a pipe then ends."""
        with self._lock:
            if self.exit_code is None:
                self.exit_code = self._family.kill()

    def close_pipes(self) -> None:
        for pipe in (self.input, self.output):
            with suppress(OSError):
                pipe.close()


if sys.platform == "win32":
    import ctypes
    import weakref
    from subprocess import CREATE_NEW_PROCESS_GROUP

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = ctypes.c_void_p
    _ACCOUNTING, _LIMITS, _KILL_ON_CLOSE, _TICKS_A_SECOND = 1, 9, 0x2000, 10**7

    class _Family:
        """Held in a job object, which the system ends when its owner's handle closes."""

        def __init__(self, command: Sequence[str], environment: Mapping[str, str] | None):
            try:
                self.process = Popen(
                    command,
                    stdin=PIPE,
                    stdout=PIPE,
                    stderr=DEVNULL,
                    env=environment,
                    creationflags=CREATE_NEW_PROCESS_GROUP,  # Ctrl-C is for the owner
                )
            except OSError as error:
                error.filename = command[0]  # which Windows leaves out
                raise
            self._job = job = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
            # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose fifth word holds the flags
            limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))()
            limits[4] = _KILL_ON_CLOSE
            _kernel.SetInformationJobObject(job, _LIMITS, limits, ctypes.sizeof(limits))
            _kernel.AssignProcessToJobObject(job, ctypes.c_void_p(vars(self.process)["_handle"]))
            weakref.finalize(self, _kernel.CloseHandle, job).atexit = False
            self._seconds = 0.0

        def usage(self) -> Usage:
            times = (ctypes.c_int64 * 6)()  # JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
            size = ctypes.sizeof(times)
            _kernel.QueryInformationJobObject(self._job, _ACCOUNTING, times, size, None)
            before, self._seconds = self._seconds, (times[0] + times[1]) / _TICKS_A_SECOND
            return Usage(self._seconds, self._seconds > before)

        def kill(self) -> int:
            _kernel.TerminateJobObject(self._job, 1)
            self.process.kill()
            return self.process.wait()

else:
    import signal
    import socket

    from ttt._runtime import supervisor

    _SECONDS_TO_CLEAR_UP = 10
    _TIMES = slice(11, 15)  # in a status: a process's own, and its finished children's

    class _Family:
        """Held by a supervisor, a small process between the owner and the child."""

        def __init__(self, command: Sequence[str], environment: Mapping[str, str] | None):
            self._socket, other_end = socket.socketpair()
            self._socket.setblocking(True)
            other_end.setblocking(True)
            with other_end:
                end = other_end.fileno()
                self.process = Popen(
                    [sys.executable, "-I", "-S", supervisor.__file__, str(end), *command],
                    stdin=PIPE,
                    stdout=PIPE,
                    stderr=DEVNULL,
                    env=environment,
                    pass_fds=[end],
                    start_new_session=True,  # Ctrl-C is for the owner
                )
            self._pid = int(self._socket.recv(32, socket.MSG_PEEK).partition(b"\n")[0] or -1)
            if self._pid < 0:
                with self._socket, self.process:
                    raise OSError(-self._pid, os.strerror(-self._pid), command[0])

        def usage(self) -> Usage:
            family = supervisor.family_of(self.process.pid)
            ticks = sum(int(time) for status in family.values() for time in status[_TIMES])
            return Usage(ticks / os.sysconf("SC_CLK_TCK"), any(map(_is_running, family)))

        def kill(self) -> int:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_WR)
            try:
                self.process.wait(_SECONDS_TO_CLEAR_UP)
            except TimeoutExpired:
                self.process.kill()
                self.process.wait()
            with self._socket:
                _, *code = self._socket.recv(64).split()
            if not code:  # the supervisor was killed
                supervisor.kill(-self._pid)
            return int(code[0]) if code else -signal.SIGKILL

    def _is_running(pid: int) -> bool:
        with suppress(OSError):
            threads = os.listdir(f"/proc/{pid}/task")
            return any(supervisor.status_of(f"{pid}/task/{each}")[:1] == [b"R"] for each in threads)
        return False
