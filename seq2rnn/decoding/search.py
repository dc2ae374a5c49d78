"""The search that translates: beam search and sampling, in NumPy, over an engine's step.

It works on the columns of a shortlist, and only unfinished hypotheses are rows of the model's
batch. `models/search/` has the same searches as graphs, and a test holds the two together.
"""

from collections.abc import Callable, Sequence

import numpy as np

from seq2rnn.config.options import SearchOptions
from seq2rnn.decoding.engines.base import State, Stepped
from seq2rnn.decoding.rules import Rules
from seq2rnn.decoding.source import Hypothesis, Source

Step = Callable[[np.ndarray, np.ndarray, State], Stepped]
"""It takes each row's place in the batch, its previous piece and its state."""

_LOG_HALF = np.log(0.5)
_GROUPS = 128
"""It is more than the widest beam."""
_LOWEST = -1e15
"""It is below any score, and unlike -inf it can be scaled and subtracted."""


class Rows:
    """The unfinished hypotheses of a batch, in the order of their sentences.

    Args:
        limit: [batch], the most pieces that each result may have, its end included.
    """

    def __init__(
        self, sources: Sequence[Source], step: Step, state: State, rules: Rules, limit: np.ndarray
    ) -> None:
        self.sources, self.step, self.rules, self.limit = sources, step, rules, limit
        self.sentence = np.arange(len(sources), dtype=np.int32)
        self.total = np.zeros(len(sources), np.float32)  # The log-probability so far.
        self.ids = np.full((len(sources), 1), rules.ids[rules.end])
        self.state = state
        self.attention: list[np.ndarray] = []  # If it is kept, one array [rows, steps, source].
        self._keeps_attention = any(source.keeps_attention for source in sources)
        owed = rules.owed(sources)
        self.owed = owed if owed.any() else None  # [rows, required]
        self._never = rules.banned
        if self.owed is None:
            self._never = np.concatenate([rules.banned, rules.required])
        self._least_limit = int(limit.min())

    def __len__(self) -> int:
        return len(self.sentence)

    @property
    def length(self) -> int:
        """The number of pieces that each row will have after this step."""
        return self.ids.shape[1]

    def predict(self) -> np.ndarray:
        """The next piece's log-probabilities [rows, columns], with -inf for what is banned."""
        previous, end = self.ids[:, -1].copy(), self.rules.end
        gains, attention, self.state, _ = self.step(self.sentence, previous, self.state)
        if self._keeps_attention:
            self.attention = [np.concatenate([*self.attention, attention[:, None]], 1)]
        ending = gains[:, end].copy()
        gains[:, self._never] = -np.inf
        if self.length == 1:
            gains[:, end] = -np.inf
        if self.owed is not None:
            self._ban_by_debt(gains, self.owed, ending)
        if self.length >= self._least_limit:
            full = self.limit[self.sentence] <= self.length
            gains[full] = -np.inf
            gains[full, end] = ending[full]
        return gains

    def _ban_by_debt(self, gains: np.ndarray, owed: np.ndarray, ending: np.ndarray) -> None:
        """A row that owes pieces may not end. If it would rather end, it may write only those."""
        required, debt = self.rules.required, owed.sum(1)
        payments = np.where(owed > 0, gains[:, required], -np.inf)
        if (owing := debt > 0).any():
            no_room = self.length + debt >= self.limit[self.sentence]
            gains[owing & ((ending > _LOG_HALF) | no_room)] = -np.inf
            gains[owing, self.rules.end] = -np.inf
        gains[:, required] = payments

    def advance(
        self, row: np.ndarray, column: np.ndarray, total: np.ndarray, length_penalty: float
    ) -> list[tuple[int, Hypothesis]]:
        """Replaces the rows by these continuations. Gives each that ends, with its sentence."""
        ends, results = column == self.rules.end, []
        if ends.any():
            scores = total[ends] / np.float32(self.length**length_penalty)
            results = list(map(self._finish, row[ends].tolist(), scores.tolist()))
            row, column, total = row[~ends], column[~ends], total[~ends]
        self.sentence, self.total = self.sentence[row], total
        self.ids = np.concatenate([self.ids.take(row, 0), self.rules.ids[column, None]], 1)
        self.state = [part.take(row, 0) for part in self.state]
        self.attention = [block.take(row, 0) for block in self.attention]
        if self.owed is not None:
            self.owed = self.owed[row] - (column[:, None] == self.rules.required)
        return results

    def _finish(self, row: int, score: float) -> tuple[int, Hypothesis]:
        number, attention = int(self.sentence[row]), None
        if self.sources[number].keeps_attention:
            attention = self.sources[number].attention_to_pieces(self.attention[0][row])
        return number, Hypothesis(self.ids[row, 1:].tolist(), score, attention)


def beam_search(rows: Rows, options: SearchOptions) -> list[list[Hypothesis]]:
    """Each sentence's results, best first. One that ends keeps its place in the beam for good."""
    beam, margin = options.effective_beam, min(options.effective_margin, -_LOWEST)
    results: list[list[Hypothesis]] = [[] for _ in range(len(rows))]
    room, best = np.full(len(rows), beam), np.full(len(rows), _LOWEST, np.float32)
    while len(rows):
        gains = rows.predict()
        if beam == 1:
            row, column = np.arange(len(rows)), gains.argmax(1)
            total = rows.total + gains[row, column]
            kept = np.isfinite(total)
        else:
            leader = best * rows.length**options.length_penalty
            np.maximum.at(leader, rows.sentence, rows.total + gains.max(1))
            row, column = _above(gains, leader[rows.sentence] - margin - rows.total, beam)
            total, sentence = rows.total[row] + gains[row, column], rows.sentence[row]
            rank = np.arange(len(row)) - sentence.searchsorted(sentence)
            kept = np.lexsort((-total, sentence))[rank < room[sentence]]
        ended = rows.advance(row[kept], column[kept], total[kept], options.length_penalty)
        for number, result in ended:
            results[number].append(result)
            room[number] -= 1
            best[number] = max(best[number], result.score)
    return [sorted(found, key=lambda result: -result.score) for found in results]


def _above(gains: np.ndarray, floor: np.ndarray, beam: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of the gains above `floor` [rows], less many that cannot reach the beam.

    A margin usually leaves so few that nothing has to be ranked here.
    """
    above = gains > floor[:, None]
    if np.count_nonzero(above) > 8 * beam * len(gains):
        # The columns are dealt into groups. Ranking their maxima is ten times faster than a row.
        groups = min(gains.shape[1], _GROUPS)
        dealt = gains[:, : gains.shape[1] // groups * groups].reshape(len(gains), -1, groups)
        above &= gains >= np.sort(dealt.max(1))[:, -beam, None]
    return np.divmod(above.ravel().nonzero()[0], gains.shape[1])


def sample(rows: Rows, options: SearchOptions, uniforms: np.ndarray) -> list[list[Hypothesis]]:
    """One result for each sentence. All randomness comes from `uniforms` [batch, time]."""
    results: list[list[Hypothesis]] = [[] for _ in range(len(rows))]
    while len(rows):
        gains = rows.predict()
        row = np.flatnonzero(np.isfinite(gains.max(1)))
        column = _draw(gains[row], uniforms[rows.sentence[row], rows.length - 1], options)
        total = rows.total[row] + gains[row, column]
        for number, result in rows.advance(row, column, total, options.length_penalty):
            results[number].append(result)
    return results


def _draw(gains: np.ndarray, uniform: np.ndarray, options: SearchOptions) -> np.ndarray:
    """Lays the pieces' probabilities end to end, and picks the one where `uniform` [rows] falls."""
    count = min(options.top_k or gains.shape[1], gains.shape[1])
    ranked = np.sort(np.partition(gains, -count)[:, -count:])[:, ::-1]
    weights = np.exp((ranked - ranked[:, :1]) / np.float32(options.temperature))
    ends = weights.cumsum(1)
    if options.top_p < 1:
        ends = np.where(ends - weights < options.top_p * ends[:, -1:], weights, 0).cumsum(1)
    rank = np.count_nonzero(ends < uniform[:, None] * ends[:, -1:], 1)
    return (gains == np.take_along_axis(ranked, rank[:, None], 1)).argmax(1)
