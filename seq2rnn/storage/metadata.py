"""All that is stored of a model apart from its weights and its tokenizers."""

from typing import Any

from pydantic import BaseModel

from seq2rnn.config.resolved import Architecture
from seq2rnn.errors import UserError
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.languages import Direction, base_language, find_language
from seq2rnn.text.profile import TextProfile


class ModelMetadata(BaseModel, frozen=True):
    task: str = "translate"
    model: Architecture
    shortlist: list[int]
    """The ids of the pieces that the model can write."""
    profiles: list[TextProfile]
    """One for each direction. The first is that of the config's two languages."""

    @classmethod
    def from_stored(cls, values: dict[str, Any]) -> "ModelMetadata":
        return cls.model_validate(values | {"profiles": [values, *values.get("others", [])]})

    def as_stored(self) -> dict[str, Any]:
        """The content of `model.json`. Users' programs read the first profile at its top level."""
        values = self.model_dump()
        first, *others = values.pop("profiles")
        return values | first | {"others": others}

    @property
    def directions(self) -> list[Direction]:
        return [profile.direction for profile in self.profiles]

    @property
    def has_several_directions(self) -> bool:
        return len(self.profiles) > 1

    @property
    def languages(self) -> str:
        return ", ".join(" to ".join(map(base_language, pair)) for pair in self.directions)

    @property
    def labels(self) -> list[str]:
        return self.profiles[0].labels

    @property
    def largest_length_ratio(self) -> float:
        return max(profile.length_ratio for profile in self.profiles)

    def matching(self, source: str | None, target: str | None) -> list[TextProfile]:
        """The profiles of the directions that have these languages. None stands for any."""
        found = self.profiles
        for side, language in enumerate((source, target)):
            if language is not None:
                label = find_language(str(language), [x.direction[side] for x in found])
                found = [x for x in found if x.direction[side] == label]
        return found

    def choose(self, source: str | None = None, target: str | None = None) -> TextProfile:
        """The profile of the one direction that has these languages."""
        found = self.matching(source, target)
        if len(found) == 1:
            return found[0]
        sides = {"from": source, "to": target}
        asked = [f"{word} {excerpt(str(x))}" for word, x in sides.items() if x is not None]
        problem = f"It has no direction {' '.join(asked)}. Choose one"
        if found:
            problem = "Choose a direction"
        raise UserError(
            f"The model translates {', '.join(map(str, self.directions))}. {problem} with "
            "--from and --to, or in Python with `source_language` and `target_language`."
        )
