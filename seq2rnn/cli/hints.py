"""Answers the commands and options that a newcomer guesses. Typer itself answers typos."""

from collections.abc import Mapping
from difflib import get_close_matches

from seq2rnn.errors import UserError

_COMMANDS = {
    "fit": "train learn resume continue",
    "fit CORPUS training.init_from=MODEL": "finetune fine-tune",
    "translate": "infer inference decode interactive",
    "evaluate": "test eval validate bleu",
    "data": "check preprocess prepare stats",
    "serve": "server api web ui",
    "export": "convert save",
    "init": "new config",
    "--version": "version -v -V",
}
_OPTIONS = {
    "--from": "--src --source --source-lang --source-language --src-lang -s",
    "--to": "--tgt --trg --target --target-lang --target-language --tgt-lang -t",
    "--source": "--src --input -i",
    "--reference": "--ref --tgt --target",
    "--target": "--tgt --reference",
    "--hypothesis": "--hyp",
    "--text": "--sentence --prompt -q",
    "--prompt": "--text",
    "--beam": "--beam-size --beam-width --num-beams",
    "--device": "--gpu --cuda --cpu",
    "--threads": "--jobs --workers --cores -j",
}
_ARGUMENTS = "--model -m --config -c --input -i --file --data --corpus --train --run --checkpoint"
"""Other programs have these options for what is an argument here."""


def for_command(word: str) -> UserError | None:
    if meant := next((x for x, guesses in _COMMANDS.items() if word in guesses.split()), None):
        return UserError(f"There is no command `{word}`. Use `seq2rnn {meant}`.")
    return None


def for_option(option: str, command: str, known: Mapping[str, str]) -> UserError | None:
    """`known` has the help of each of the command's options."""
    advice = _advice(option.replace("_", "-"), command, known)
    return UserError(f"`{command}` has no option {option}. {advice}") if advice else None


def refuse_repeated_files(arguments: list[str]) -> None:
    """The last value of an option wins, so the first file would be left out unnoticed."""
    for option in ("--memory", "--glossary"):
        if sum(argument.partition("=")[0] == option for argument in arguments) > 1:
            raise UserError(f"Give {option} once. It may name a folder that holds all the files.")


def _advice(option: str, command: str, known: Mapping[str, str]) -> str | None:
    for name in known:
        if option in (name, *_OPTIONS.get(name, "").split()):
            return f"Did you mean {name}? {known[name]}"
    if option in _ARGUMENTS.split():
        return f"Give the path alone, as the examples in `seq2rnn {command} --help` do."
    if command not in ("fit", "data") or get_close_matches(option, known, cutoff=0.8):
        return None
    if option == "--resume":
        return "The same command again resumes."
    if option in ("--overwrite", "--force", "--restart"):
        return "A run is never overwritten. Add output=FOLDER for a new one, or delete its folder."
    from seq2rnn.config.guesses import meant_setting, unit_of

    if setting := meant_setting(option.lstrip("-")):
        return f"Write that setting as {setting.name}=VALUE. {unit_of(setting)}".strip()
    return None
