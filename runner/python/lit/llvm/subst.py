"""Substitutions that turn a tool's name into its path."""

from __future__ import annotations

import os
import re

from lit import util

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lit.llvm.config import LLVMConfig

# A suite that looks for one of these builtins wants the system's program, which has more flags.
_UNIX_COMMANDS = ("cat", "diff")


class FindTool:
    def __init__(self, name: str) -> None:
        self.name = name

    def resolve(self, config: LLVMConfig, dirs: str) -> str | None:
        """`-Dname=command` comes first. A builtin keeps its bare name, so the suite needs no such program."""
        command: str | None = config.lit_config.params.get(self.name)
        if command is None and self.name in config.lit_config.builtins and self.name not in _UNIX_COMMANDS:
            command = self.name
            config.lit_config.chosen_builtins.add(command)
        elif command is None:
            command = util.which(self.name, dirs)
        if command and self.name == "llc" and os.environ.get("LLVM_ENABLE_MACHINE_VERIFIER") == "1":
            return f"{command} -verify-machineinstrs"
        return command


class ToolSubst:
    """Replaces `key` as a whole word, unless a character of `pre` comes before it or one of `post` after."""

    def __init__(
        self,
        key: str,
        command: str | FindTool | None = None,
        pre: str = r".-^/\<",
        post: str = "-.",
        verbatim: bool = False,
        unresolved: str = "warn",
        extra_args: list[str] | None = None,
        launcher: str | None = None,
    ) -> None:
        self.key = key
        self.command = FindTool(key) if command is None else command
        self.unresolved = unresolved
        self.extra_args = extra_args
        self.launcher = launcher
        self.was_resolved = False
        self.regex = key
        if not verbatim:
            # A leading `%` stays outside the word, and trailing punctuation is dropped.
            parts = re.match(r"(\W*)(.*\w)", key)
            if parts is None:
                raise ValueError(f"{key!r} is not the name of a tool")
            self.regex = f"{_none_of('(?<!', pre)}{parts[1]}{util.make_word_regex(parts[2])}{_none_of('(?!', post)}"

    def resolve(self, config: LLVMConfig, search_dirs: str) -> tuple[str, str, str | None] | None:
        """The pattern, any pipe that it takes in, and the command; or nothing, for no substitution."""
        word = re.search(r"\\b(\S+)\\b\W*$", self.regex)
        if word is None:
            return None
        command = self.command.resolve(config, search_dirs) if isinstance(self.command, FindTool) else str(self.command)
        complaint = f"Did not find {word[1]} in {search_dirs}"
        if command:
            command = " ".join(filter(None, [self.launcher, command, *(self.extra_args or [])]))
        elif self.unresolved == "warn":
            config.lit_config.note(complaint)
            command = os.path.join(config.config.llvm_tools_dir, word[1])
        elif self.unresolved == "fatal":
            config.lit_config.fatal(complaint)
        elif self.unresolved == "ignore":
            return None
        elif self.unresolved != "break":
            raise ValueError(f"'unresolved' must be warn, fatal, break or ignore, not {self.unresolved!r}")
        self.was_resolved = bool(command)
        return self.regex, "| " if self.regex.startswith(r"\| ") else "", command


def _none_of(look: str, characters: str) -> str:
    return f"{look}({'|'.join(map(re.escape, characters))}))" if characters else ""
