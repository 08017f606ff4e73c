"""Build the C extensions, or go on without them where there is no compiler."""

import os
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class FreshOptimisedBuild(build_ext):
    """Never lets a stale binary stand in for a build that failed."""

    def run(self) -> None:
        # An editable install keeps one copy beside the sources, and builds another elsewhere.
        for extension in self.extensions:
            Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
        super().run()

    def build_extension(self, extension: Extension) -> None:
        Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
        # CFLAGS in the environment replaces Python's own optimisation flags.
        extension.extra_compile_args = (
            ["/O2", "/std:c11"]
            if self.compiler.compiler_type == "msvc"
            else ["-O3", "-std=c11", "-fvisibility=hidden"]
        )
        super().build_extension(extension)


free_threaded = sysconfig.get_config_var("Py_GIL_DISABLED")  # these builds have no stable ABI

# One call through cffi costs more than a move, so the base type of Board uses Python's own API.
board = Extension(
    "ttt.backends.c.native_board",
    sources=[
        *sorted(path.as_posix() for path in Path("csrc/board").glob("*.c")),
        "csrc/mnk/rules.c",
        "csrc/ttt.c",
        "csrc/ultimate/moves.c",
        "csrc/ultimate/position.c",
    ],
    include_dirs=["csrc"],
    define_macros=[] if free_threaded else [("Py_LIMITED_API", "0x030A0000")],
    py_limited_api=not free_threaded,
    optional=os.environ.get("TTT_REQUIRE_C") != "1",
)

dependencies = ["cffi>=1.17", "chardet>=7.4.1", "sgfmill>=1.1.1", "tqdm>=4.66"]
# windows-curses has only wheels, so asking for it where it has none would fail the install.
# A marker cannot tell a free-threaded build, or an x86 Python on an Arm machine.
if sysconfig.get_platform() in ("win32", "win-amd64") and not free_threaded:
    dependencies += ["windows-curses; python_version < '3.15' and implementation_name == 'cpython'"]

setup(
    install_requires=dependencies,
    ext_modules=[board],
    cffi_modules=["ttt/backends/c/_build.py:builder"],
    cmdclass={"build_ext": FreshOptimisedBuild},
    options={} if free_threaded else {"bdist_wheel": {"py_limited_api": "cp310"}},
)
