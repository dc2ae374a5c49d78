"""The options of a search, which `translate`, `evaluate` and `export` share, and of `generate`."""

import math
from typing import Any, ClassVar, Self

from pydantic import Field, ValidationError

from seq2rnn.config.schema import Section
from seq2rnn.errors import UserError

CONSENSUS_SAMPLING = {"temperature": 0.8, "top_k": 8}
"""How the samples for a consensus are drawn, unless these options are changed."""
MIN_MARGIN = 0.001
"""A smaller margin would be lost in rounding, and the best hypothesis would be dropped too."""


class _SamplingOptions(Section):
    purpose: ClassVar[str]

    temperature: float = Field(
        1,
        ge=1e-6,
        le=100,
        description="In sampling, below 1 favours likely pieces, and above 1 unlikely ones.",
    )
    top_k: int = Field(
        0,
        ge=0,
        lt=2**31,
        description="In sampling, draw from this many of the likeliest pieces; 0 means all.",
    )
    top_p: float = Field(
        1,
        ge=1e-6,
        le=1,
        description="In sampling, draw from the likeliest pieces, up to this total probability.",
    )
    seed: int = Field(
        1, ge=0, lt=2**63, description="In sampling, the same seed and input give the same output."
    )

    @classmethod
    def checked(cls, **options: Any) -> Self:
        """Checks a user's options."""
        try:
            return cls(**options)
        except ValidationError as error:
            first = error.errors()[0]
            name, reason = first["loc"][0], first["msg"].replace("Input", "it")
            if name not in cls.model_fields:
                reason = f"the options of {cls.purpose} are {', '.join(sorted(cls.model_fields))}"
            raise UserError(f"The option `{name}` is {first['input']!r}, but {reason}.") from None


class GenerationOptions(_SamplingOptions):
    purpose = "generating"

    length: int = Field(500, ge=1, le=100_000, description="How many pieces to write.")


class SearchOptions(_SamplingOptions):
    purpose = "a search"

    beam: int = Field(
        5, ge=1, le=100, description="How many hypotheses are followed at once; 1 is greedy search."
    )
    n_best: int = Field(
        1,
        ge=1,
        le=100,
        description="How many results each sentence gets. The beam is widened to hold them.",
    )
    length_penalty: float = Field(
        1,
        ge=0,
        le=5,
        description="Results are ranked by log-probability over length to this power.",
    )
    margin: float = Field(
        1.5,
        ge=0,
        description="Drop hypotheses this many nats behind the best; 0 drops none, "
        "and so does an n-best list.",
    )
    consensus: int = Field(
        0,
        ge=0,
        le=200,
        description="Of this many samples and the beam's best, "
        "take the one that is most like the others.",
    )
    sample: bool = Field(
        False, description="Draw translations at random, in place of searching for the best."
    )

    @property
    def effective_beam(self) -> int:
        return max(self.beam, self.n_best)

    @property
    def seeks_the_best(self) -> bool:
        """Whether it is a beam search for one result, which is tried again if it has a fault."""
        return self.beam > 1 and self.n_best == 1 and not (self.sample or self.consensus)

    @property
    def effective_margin(self) -> float:
        return max(self.margin, MIN_MARGIN) if self.margin and self.n_best == 1 else math.inf

    @classmethod
    def checked(cls, **options: Any) -> Self:
        search = super().checked(**options)
        if search.consensus:
            search = super().checked(**CONSENSUS_SAMPLING | options)
        for name in ("temperature", "top_k", "top_p"):
            is_changed = getattr(search, name) != cls.model_fields[name].default
            if is_changed and not (search.sample or search.consensus):
                raise UserError(f"The option `{name}` only acts on sampling. Add `--sample`.")
        if search.sample and search.consensus:
            raise UserError("`consensus` draws samples of its own. Leave out `sample`.")
        return search


SEARCH, GENERATION = SearchOptions(), GenerationOptions.model_construct()
"""The defaults."""
