"""The list of commands, their help, and the choice of the one to run."""

import os
from importlib import import_module
from inspect import cleandoc
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from seq2rnn import __version__
from seq2rnn.cli import hints

PROGRAM = os.environ.get("SEQ2RNN_COMMAND", "seq2rnn")
"""How the user starts seq2rnn, for the commands that it suggests. `tools/run` sets it."""

COMMANDS = {
    "init": ("training", ["config.yaml"]),
    "data": ("training", ["pairs.csv --from en --to de", "config.yaml --dump dev"]),
    "fit": (
        "training",
        [
            "pairs.csv --from en --to de",
            "train.en train.de --from en --to de training.max_minutes=20",
            "config.yaml seed=2 output=runs/second",
        ],
    ),
    "translate": (
        "translating",
        ['runs/en-de --text "A dog runs."', "runs/en-de report.docx -o bericht.docx"],
    ),
    "serve": ("serving", ["runs/en-de --port 8080"]),
    "evaluate": ("evaluating", ["runs/en-de", "runs/en-de --source test.en --reference test.de"]),
    "score": ("evaluating", ["runs/en-de --source test.en --target test.de"]),
    "audit": ("inspecting", ["runs/en-de --worst 50"]),
    "predict": ("predicting", ['runs/classify --text "Who wrote this?"']),
    "generate": ("predicting", ['runs/language_model --prompt "Once upon a time"']),
    "export": ("exporting", ["runs/en-de exported --onnx"]),
    "report": ("inspecting", ["runs/en-de"]),
}
"""For each, the module that has a function of its name, and the arguments of some examples."""


def run_command(arguments: list[str]) -> None:
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    name = arguments[0] if arguments else "--help"
    if name not in COMMANDS and (hint := hints.for_command(name)):
        raise hint
    _make_app([name] if name in COMMANDS else list(COMMANDS))(arguments, prog_name="seq2rnn")


def _make_app(names: list[str]) -> typer.Typer:
    app = typer.Typer(
        help="Train a recurrent model on your own text, to translate, classify, tag or generate.",
        epilog=_examples([f"{x} {COMMANDS[x][1][0]}" for x in ("fit", "translate")] + ["fit -h"]),
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_global_options)
    for name in names:
        module, examples = COMMANDS[name]
        function = getattr(import_module(f"{__package__}.{module}"), name)
        app.command(
            cls=_Command,
            short_help=cleandoc(function.__doc__).partition("\n\n")[0],
            epilog=_examples([f"{name} {example}" for example in examples]),
            no_args_is_help=name != "init",
        )(function)
    return app


def _examples(lines: list[str]) -> str:
    """The backspace keeps the lines from being joined and wrapped."""
    title = "Examples:" if len(lines) > 1 else "Example:"
    return "\n".join(["\b", title, *(f"  {PROGRAM} {line}" for line in lines)])


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        hints.refuse_repeated_files(args)
        try:
            return super().parse_args(ctx, args)
        except Exception as error:  # Typer does not export the class of an unknown option's error.
            known = {name: getattr(x, "help", "") for x in self.get_params(ctx) for name in x.opts}
            option = getattr(error, "option_name", None)
            if option and option not in known:
                raise hints.for_option(option, str(self.name), known) or error from None
            raise


def _print_version(asked: bool) -> None:
    if asked:
        from seq2rnn.decoding.engines.installed import installed_engines

        print(f"seq2rnn {__version__}\nEngines: {', '.join(installed_engines())}")
        raise typer.Exit


def _global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Typer takes the options that come before a command from this signature."""
