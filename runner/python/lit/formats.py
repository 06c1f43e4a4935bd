"""Test formats. Here they only hold their arguments, which `describe` hands to the runner."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# A subclass that defines one of these does something that the runner cannot.
_BEHAVIOUR = ("execute", "getTestsInDirectory", "getTestsForPath", "prepareCmd", "get_num_tests")


class TestFormat:
    pass


class FileBasedTest(TestFormat):
    pass


class ExecutableTest(FileBasedTest):
    pass


class ShTest(FileBasedTest):
    def __init__(
        self,
        execute_external: bool = False,
        extra_substitutions: Sequence[tuple[str, str]] = (),
        preamble_commands: Sequence[str] = (),
        force_execute_external: bool = False,
    ) -> None:
        # In lit 23, `force_execute_external` only permits `execute_external`.
        self.execute_external = execute_external
        self.extra_substitutions = extra_substitutions or []
        self.preamble_commands = preamble_commands or []


class GoogleTest(TestFormat):
    def __init__(
        self, test_sub_dirs: str, test_suffix: str, run_under: str | Sequence[str] = (), test_prefix: str | None = None
    ) -> None:
        self.test_sub_dirs = str(test_sub_dirs).split(";")
        self.test_suffixes = {str(test_suffix), f"{test_suffix}.py"}
        self.test_prefix = test_prefix
        self.run_under = run_under


def describe(format: object) -> dict[str, object]:
    if format is None:
        return {"kind": "missing"}
    if not any(hasattr(format, method) for method in _BEHAVIOUR):
        if isinstance(format, ShTest):
            preamble = list(map(str, format.preamble_commands))
            return {"kind": "shell", "external": bool(format.execute_external), "preamble": preamble}
        if isinstance(format, ExecutableTest):
            return {"kind": "executable"}
        if isinstance(format, GoogleTest):
            import shlex

            wrapper = format.run_under or []
            return {
                "kind": "google_test",
                "folders": format.test_sub_dirs,
                "suffixes": sorted(format.test_suffixes),
                "prefix": format.test_prefix or "",
                "run_under": shlex.split(wrapper) if isinstance(wrapper, str) else list(map(str, wrapper)),
                "python": sys.executable,
            }
    return {"kind": "custom", "class": type(format).__name__}


# lit keeps these classes in submodules, which configurations also import.
__path__: list[str] = []
base = shtest = googletest = sys.modules[__name__]
sys.modules.update({f"{__name__}.{name}": base for name in ("base", "shtest", "googletest")})
