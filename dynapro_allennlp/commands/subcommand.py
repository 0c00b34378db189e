"""What our versions of AllenNLP's commands share."""

import argparse
import logging
import os
from collections.abc import Callable
from functools import partial

from allennlp.commands.subcommand import Subcommand
from allennlp.common.checks import ConfigurationError

from dynapro_allennlp.exits import plain_exits

Command = Callable[[argparse.Namespace], None]


def in_place_of(name: str) -> Callable[[type[Subcommand]], type[Subcommand]]:
    del Subcommand._registry[Subcommand][name]  # `exist_ok` would log the replacement at every start.
    return Subcommand.register(name)


def option(parser: argparse.ArgumentParser, name: str) -> argparse.Action:
    return next(action for action in parser._actions if action.dest == name)


def handle_with(parser: argparse.ArgumentParser, command: Command) -> argparse.ArgumentParser:
    parser.set_defaults(func=partial(_run, command))
    return parser


def _run(command: Command, args: argparse.Namespace) -> None:
    with plain_exits(ConfigurationError):
        command(args)


def quieten() -> None:
    """AllenNLP logs every parameter that it reads, which buries a result."""
    if not os.environ.keys() & {"ALLENNLP_LOG_LEVEL", "ALLENNLP_DEBUG"}:
        logging.getLogger().setLevel(logging.WARNING)
