"""The part of lit's interface that configuration files use. backlit runs the tests; nothing here does.

Names are spelt as lit spells them, since existing configurations call them.
"""

from __future__ import annotations

import sys

__versioninfo__ = (22, 1, 8)
__version__ = "22.1.8"

_MODULES = ("LitConfig", "Test", "TestingConfig", "TestRunner", "formats", "llvm", "util")


def __getattr__(name: str) -> object:
    """Configurations use `lit.util` and others without importing them."""
    if name not in _MODULES:
        raise AttributeError(f"backlit's 'lit' package has no '{name}'")
    __import__(f"lit.{name}")
    return sys.modules[f"lit.{name}"]
