"""Opens what earlier releases pickled. A pickle names each class by its module, and some moved."""

import sys
from importlib import import_module
from types import ModuleType

# Each module that an old pickle names, and the package that has its classes and functions today.
_MOVED = {
    "ttt._report": "ttt.auditing",
    **dict.fromkeys(["ttt.agents._builtin", "ttt.agents._engine"], "ttt.agents"),
    **dict.fromkeys(["ttt.batch._answers", "ttt.batch._games", "ttt.batch._stepping"], "ttt.batch"),
    **dict.fromkeys(
        ["ttt.envs._aec", "ttt.envs._opponent", "ttt.envs._single", "ttt.envs._vector"], "ttt.envs"
    ),
}


class _MovedModules:
    """An import hook. Python asks it last, so it answers only for a module that is gone."""

    def find_spec(self, name: str, *_: object) -> object:
        if name not in _MOVED:
            return None
        from importlib.machinery import ModuleSpec  # keeps `import ttt` quick

        return ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        today = vars(import_module(_MOVED[module.__name__]))
        vars(module).update({name: today[name] for name in today if not name.startswith("__")})


def install() -> None:
    sys.meta_path.append(_MovedModules())  # type: ignore[arg-type]
