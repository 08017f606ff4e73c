"""Runs a command on POSIX, and sees that nothing which it starts is left behind.

It is run as ``supervisor.py SOCKET COMMAND...``, so it imports only the standard library.
It says two lines on the socket: the command's process id, or minus the error that kept it from
starting, and in the end its exit code. It kills the command when the owner's end of the socket
closes, as it does even if the owner is killed.
"""

import os
import signal
import sys
from _thread import start_new_thread

_PR_SET_CHILD_SUBREAPER = 36


def status_of(task: str) -> list[bytes]:
    """Return the fields of ``/proc/TASK/stat`` that follow the name, or none if it has gone."""
    try:
        with open(f"/proc/{task}/stat", "rb", buffering=0) as file:
            return file.read().rpartition(b")")[2].split()
    except OSError:
        return []


def family_of(root: int) -> dict[int, list[bytes]]:
    """Return the status of a process and of all its descendants. Only Linux tells."""
    own = status_of(str(root)) if sys.platform == "linux" else []
    if not own:
        return {}
    children: dict[int, dict[int, list[bytes]]] = {}
    for name in filter(str.isdigit, os.listdir("/proc")):
        if status := status_of(name):
            children.setdefault(int(status[1]), {})[int(name)] = status
    family, parents = {root: own}, [root]
    while parents:
        brood = children.pop(parents.pop(), {})
        family.update(brood)
        parents += brood
    return family


if sys.platform != "win32":

    def kill(*targets: int) -> None:
        """Kill processes, and the groups whose ids are negated."""
        for target in targets:
            try:  # noqa: SIM105, as contextlib is slow to import
                os.kill(target, signal.SIGKILL)
            except OSError:  # it has ended already
                pass

    def _keep(owner: int, command: list[str]) -> None:
        os.set_inheritable(owner, False)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        if sys.platform == "linux":  # orphans come here, whichever session they have moved to
            from ctypes import CDLL, c_ulong

            CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, c_ulong(1))
        try:
            ignored = signal.SIGPIPE, signal.SIGXFSZ  # by Python
            child = os.posix_spawnp(command[0], command, os.environ, setpgroup=0, setsigdef=ignored)
        except OSError as error:
            os.write(owner, b"-%d\n" % (error.errno or 1))
            return

        def end_with_owner() -> None:
            try:
                os.write(owner, b"%d\n" % child)
                os.read(owner, 1)
            finally:
                kill(-child, child)

        os.closerange(0, 2)
        start_new_thread(end_with_owner, ())
        while (ended := os.wait())[0] != child:
            pass
        kill(-child)
        _kill_orphans()
        os.write(owner, b"%d\n" % os.waitstatus_to_exitcode(ended[1]))

    def _kill_orphans() -> None:
        try:
            while True:
                if not os.waitpid(-1, os.WNOHANG)[0]:
                    kill(*family_of(os.getpid()).keys() - {os.getpid()})
                    os.wait()
        except ChildProcessError:  # none is left
            pass

    if __name__ == "__main__":
        _keep(int(sys.argv[1]), sys.argv[2:])
