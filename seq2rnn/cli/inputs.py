"""What `translate` and `predict` read: files, `--text` or standard input."""

from pathlib import Path

from seq2rnn.config.locations import exists, is_url
from seq2rnn.errors import UserError
from seq2rnn.files.opening import STANDARD_INPUT, GivenText
from seq2rnn.messages.quoting import excerpt, for_shell

_LONGEST_SUGGESTION = 200


def choose_inputs(files: list[str] | None, texts: list[str] | None) -> list[str]:
    if files and texts:
        raise UserError(
            f"Give either --text or a file such as {excerpt(files[0])}, not both. "
            "A text of several words needs quotes around it."
        )
    if texts:
        given = GivenText("--text")
        given.content = "".join(f"{x}\n" for x in texts).encode(errors="surrogateescape")
        return [given]
    if files and not any(x == STANDARD_INPUT or is_url(x) or exists(x) for x in files):
        _refuse_a_sentence(files)
    return files or [STANDARD_INPUT]


def _refuse_a_sentence(words: list[str]) -> None:
    """A short name with an ending or a folder was meant as a file, and its reader refuses it."""
    first, text = Path(words[0]), " ".join(words)
    if (first.suffix[1:].isalnum() or first.parent.parts) and words[0].count(" ") < 2:
        return
    is_quotable = len(text) <= _LONGEST_SUGGESTION and text.isprintable()
    raise UserError(
        f"The file {excerpt(words[0])} does not exist. If that is the text itself, give it as "
        f"--text {for_shell(text) if is_quotable else 'TEXT'}"
    )
