"""Gives each of the models' directions its own part of the glossary and the memory."""

from collections.abc import Sequence
from typing import Any

from seq2rnn.errors import UserError
from seq2rnn.inference.resources import read_resources
from seq2rnn.inference.translator import Translator
from seq2rnn.messages import log
from seq2rnn.server.directions import Offer
from seq2rnn.text.profile import TextProfile


def make_offers(
    models: Sequence[Translator],
    glossary: str | None = None,
    memory: str | None = None,
    keep: Sequence[str] = (),
) -> list[Offer]:
    translators = [model.direction(*pair) for model in models for pair in model.directions]
    profiles = [translator.profile for translator in translators]
    glossaries, memories = _read("glossary", glossary, profiles), _read("memory", memory, profiles)
    return [
        Offer(translator, read_resources(translator.profile, terms, approved, keep))
        for translator, terms, approved in zip(translators, glossaries, memories, strict=True)
    ]


def _read(name: str, file: str | None, profiles: Sequence[TextProfile]) -> list[Any]:
    """What the file has for each direction, or None. It must have something for one of them."""

    def read(profile: TextProfile) -> Any:
        try:
            return getattr(read_resources(profile, **dict[str, Any]({name: file})), name)
        except UserError as error:
            return error

    results = list(map(read, profiles))
    if all(isinstance(result, UserError) for result in results):
        raise results[0]
    found = [None if isinstance(result, UserError) else result for result in results]
    if file is None or len(profiles) == 1:
        return found
    # ISO 639 reserves these codes. Only a file that names no languages can be read for them.
    unheard_of = {"source_language": "qaa", "target_language": "qab"}
    if not isinstance(read(profiles[0].model_copy(update=unheard_of)), UserError):
        raise UserError(
            f"The {name} {file} does not say which of the {len(profiles)} directions it is for. "
            "Give a table with a header that names the languages, or a TMX or TBX file."
        )
    used = [str(x.direction) for x, own in zip(profiles, found, strict=True) if own is not None]
    log.info(f"The {name} is used for {', '.join(used)}.")
    return found
