"""The `loopspec` command."""

import gc
import io
import signal
import sys
from importlib import import_module
from typing import Any

import click

from conformance.cli.options import Exit
from conformance.cli.text import printable
from conformance.files.inputs import BadInput
from conformance.suite.interrupts import interrupt_on
from conformance.targets.base import TargetError
from reports.text import json_line
from spec_model.ecma262.engine import address_space

COMMANDS = (
    "orders",
    "check",
    "before",
    "explain",
    "run",
    "test",
    "fuzz",
    "targets",
    "report",
    "book",
)
"""Modules of this package that export `command`. Only the one in use is imported."""
_OBJECTS_AT_START_UP = 30_000


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"conformance.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly.
        except (BadInput, TargetError, OSError) as error:
            if ctx.meta.get("json"):
                click.echo(json_line({"error": str(error)}))
            click.echo(f"Error: {printable(str(error), keep_lines=True)}", err=True)
            ctx.exit(Exit.BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(Exit.INTERRUPTED)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="loopspec", message="loopspec %(version)s")
def loopspec() -> None:
    """In what order may this JavaScript run, and does this implementation get it right?"""


def _put_off_collecting() -> None:
    """Imports leave no garbage, and looking for it would take a twentieth of a short command."""
    usual = gc.get_threshold()

    def as_usual(phase: str, info: object) -> None:
        gc.set_threshold(*usual)
        gc.callbacks.remove(as_usual)

    gc.callbacks.append(as_usual)
    gc.set_threshold(_OBJECTS_AT_START_UP)


def _run() -> None:
    endings = (each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP"))
    interrupt_on(each for each in endings if signal.getsignal(each) != signal.SIG_IGN)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        loopspec(prog_name="loopspec")
    finally:
        gc.freeze()  # To collect what a huge program left would hold up the exit for seconds.


def main() -> None:
    if address_space.CAPS:
        from conformance.cli.memory_cap import supervise

        supervise(_run)
    _put_off_collecting()
    _run()
