"""Reads the parameters that a build's `llvm-lit` script passes to lit, `config_map` among them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


class _Called(Exception):
    """Ends the script at its call of `main`."""


def main(builtin_params: dict[str, Any] | None = None) -> NoReturn:
    raise _Called(builtin_params or {})


def parameters_of(script: str) -> dict[str, Any]:
    import runpy

    try:
        runpy.run_path(script, run_name="__main__")
    except _Called as call:
        return dict(call.args[0])
    raise ValueError("it never calls lit.main.main")
