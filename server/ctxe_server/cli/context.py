"""`ctxe context`: the report once, as one line, or again whenever it changes."""

import argparse
import os
import re
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any, NoReturn

from ctxe_index.base.errors import InputError
from ctxe_server.cli.status_input import Status, status_on_input
from ctxe_server.cli.terminal import say, warn
from ctxe_server.cli.tool_command import ToolCommand
from ctxe_server.conversations.layout import status_line
from ctxe_server.conversations.report import DEFAULT_TOP, UNKNOWN_MODEL
from ctxe_server.render.text import shown

POLL_SECONDS = 0.5
CLEAR_SCREEN = "\x1b[H\x1b[2J"
CLEAR_LINE = "\r\x1b[K"
NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


def main(argv: Sequence[str]) -> int:
    return ContextCommand().main(argv)


class ContextCommand(ToolCommand):
    def __init__(self) -> None:
        super().__init__("context_report")
        self.parser.description = f"{self.tool.summary} `top`, `top 3` and `3` are short for --top."
        self.parser.add_argument("--watch", action="store_true", help="redraw as the log grows, until Ctrl-C")
        self.parser.add_argument(
            "--line",
            action="store_true",
            help="print one line, for a status bar; takes Claude Code's JSON on its input",
        )

    def main(self, argv: Sequence[str]) -> int:
        options = self.parse(self._with_top_spelled_out(argv))
        if options.line and options.json:
            self.parser.error("give --line or --json, not both")
        arguments = self.arguments(options)
        with closing(self.workspace(options)) as workspace:
            ask = partial(self.ask, workspace, arguments)
            if options.watch:
                self._watch(ask, options, named="log" in arguments)
            if options.line and not arguments.keys() & {"log", "root"} and (status := status_on_input()):
                say(_line(_of_status(status, arguments, partial(self.ask, workspace))))
                return 0
            result = ask()
        _warn_of(_notes(result, options, named="log" in arguments))
        self.show(result, options)
        return 0

    def show(self, result: dict[str, Any], options: argparse.Namespace) -> None:
        if options.line:
            say(_line(result))
        else:
            super().show(result, options)

    def _with_top_spelled_out(self, argv: Sequence[str]) -> list[str]:
        """Turn `top`, `top 3`, `3` and a bare `--top` into `--top=N`. Another flag's value is left alone."""
        words, rest = [], list(argv)
        while rest and rest[0] != "--":
            word = rest.pop(0)
            if word in ("top", "--top"):
                words.append(f"--top={rest.pop(0) if rest and _is_meant_as_count(rest[0]) else DEFAULT_TOP}")
            elif NUMBER.fullmatch(word):
                words.append(f"--top={word}")
            elif rest and word in self.parser.flags_with_value:
                words += [word, rest.pop(0)]
            else:
                words.append(word)
        return words + rest

    def _watch(self, ask: Callable[[], dict[str, Any]], options: argparse.Namespace, *, named: bool) -> NoReturn:
        drawn: dict[str, Any] | None = None
        noted: list[str] = []
        while True:
            try:
                result = ask()
                notes = _notes(result, options, named=named)
            except InputError as error:
                if drawn is None:
                    raise
                result, notes = drawn, [f"waiting: {error}"]  # The agent may be replacing its log.
            news = [note for note in notes if note not in noted]
            if sys.stdout.isatty() and not options.json:
                if (result, notes) != (drawn, noted):
                    self._draw_in_place(result, news if options.line else notes, options)
            else:
                _warn_of(news)
                if result != drawn:
                    if drawn and not (options.line or options.json):
                        print()
                    self.show(result, options)
                    sys.stdout.flush()
            drawn, noted = result, notes
            time.sleep(POLL_SECONDS)

    def _draw_in_place(self, result: dict[str, Any], notes: list[str], options: argparse.Namespace) -> None:
        print(CLEAR_LINE if options.line else CLEAR_SCREEN, end="", flush=True)
        _warn_of(notes)
        print(_line(result) if options.line else result["text"] + "\n", end="", flush=True)


def _of_status(
    status: Status, arguments: dict[str, Any], ask: Callable[[dict[str, Any]], dict[str, Any]]
) -> dict[str, Any]:
    """Claude Code's own figures; the log is read only for those that it did not send. A new session has no log."""
    result: dict[str, Any] = {"model": UNKNOWN_MODEL, "total": 0, "basis": "estimated"}
    if "window" in arguments or not (status.total and status.window and status.model):
        with suppress(InputError):
            result = ask(arguments | {"log": status.log}) if status.log else result
    window = result.get("window") if "window" in arguments else None
    sent = {
        "model": status.model,
        "window": window or status.window,
        "total": status.total,
        "basis": status.total and "measured",
    }
    return result | {key: value for key, value in sent.items() if value}


def _is_meant_as_count(word: str) -> bool:
    """Whether the word after `top` is its value, right or wrong, and not a flag or the log."""
    return bool(NUMBER.fullmatch(word)) or not (word.startswith("-") or os.path.isfile(word))


def _warn_of(notes: list[str]) -> None:
    for note in notes:
        warn(note)


def _line(result: dict[str, Any]) -> str:
    return status_line(
        result["model"], result["total"], result.get("window"), result["basis"], result.get("remarks", ())
    )


def _notes(result: dict[str, Any], options: argparse.Namespace, *, named: bool) -> list[str]:
    log = shown(result["log"])
    warnings = [
        f"warning: {log}: {warning}"
        for warning in result.get("warnings", [])
        if options.line or warning not in result["text"]
    ]
    return warnings if named else [f"Latest conversation: {log}", *warnings]
