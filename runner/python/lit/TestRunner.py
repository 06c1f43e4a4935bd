"""Lets a custom test format be imported, so that the runner can refuse it by name."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


def __getattr__(name: str) -> object:
    if name.startswith("__"):
        raise AttributeError(name)

    def refuse(*_args: object, **_options: object) -> NoReturn:
        raise NotImplementedError(f"backlit runs no test in Python, so it has no lit.TestRunner.{name}; use lit")

    return refuse
