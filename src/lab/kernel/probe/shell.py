"""Undoes the effects that a silent request has on IPython and its kernel."""

from __future__ import annotations

from typing import Any

from .session import get_imported


def get_shell() -> Any:
    shell_class = get_imported("IPython.core.interactiveshell", "InteractiveShell")
    return shell_class and shell_class._instance


def restore_failure_flag() -> None:
    """IPython counts the request's empty code as a successful execution."""
    if shell := get_shell():
        shell.last_execution_succeeded = False


def abort_queued_cells() -> None:
    """Does what ipykernel does after an interrupted cell, but not after a silent request."""
    abort = getattr(getattr(get_shell(), "kernel", None), "_abort_queues", None)
    if abort is None:
        # The frontend then repeats the interrupt.
        raise KeyboardInterrupt
    # ipykernel 7 takes a subshell id, which is None for the main shell.
    abort(*[None] * (abort.__code__.co_argcount - 1))
