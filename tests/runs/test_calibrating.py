import pytest

from seq2rnn.config.schema import SearchConfig
from seq2rnn.decoding.searcher import Searcher
from seq2rnn.decoding.source import Hypothesis
from seq2rnn.evaluation.bleu import Scorer
from seq2rnn.inference.translator import Translator
from seq2rnn.runs.calibrating import calibrate, significant_gain
from seq2rnn.runs.run_corpus import read_run_corpus
from seq2rnn.storage.run_folder import Run


@pytest.fixture
def calibrated(translator, toy_run):
    """Calibrates a model that leaves pieces out, unless the length penalty is large."""

    class Hasty(Searcher):
        def __init__(self):
            """It has no engine of its own."""

        def beam_search(self, sources, options):
            cut = -3 if options.length_penalty < 2 else None
            found = translator.backend.beam_search(sources, options)
            return [[Hypothesis(ids[:cut], score) for ids, score, _ in x] for x in found]

    corpora = read_run_corpus(Run(toy_run))[1]

    def run(max_pairs=250, **settings):
        unchecked = translator.profile.model_copy(update={"word_table": ""})
        hasty = Translator(translator.spec.with_profiles([unchecked]), Hasty())
        spec = calibrate(hasty, corpora, SearchConfig(**settings), max_pairs)
        return Translator(spec, Hasty())

    return run


def test_dev_chooses_the_length_penalty_and_an_option_overrides_it(calibrated, translator):
    tuned, text = calibrated(), ["My friend has seen the black dogs."]
    assert tuned.profile.length_penalty == 2.5
    assert tuned.translate(text) == translator.translate(text)
    assert len(tuned.translate(text, length_penalty=1)[0]) < len(tuned.translate(text)[0])


def test_a_small_sample_of_dev_chooses_no_length_penalty(calibrated):
    assert calibrated(max_pairs=50).profile.length_penalty == 1


def test_a_length_penalty_in_the_config_is_kept(calibrated):
    assert calibrated(length_penalty=0.7).profile.length_penalty == 0.7


@pytest.mark.parametrize(
    ("mended", "spoiled", "tries", "is_kept"),
    [(30, 0, 2, True), (30, 24, 2, False), (0, 30, 2, False), (30, 0, 100, False)],
)
def test_a_gain_counts_only_if_it_is_unlikely_to_be_luck(mended, spoiled, tries, is_kept):
    right, cut = "The black dog runs across the wide field .", "The black dog runs"
    default = [cut] * 50 + [right] * 50
    other = [right] * mended + default[mended : 100 - spoiled] + [cut] * spoiled
    comparison = Scorer("en").compare(default, other, [[right] * 100])
    assert (significant_gain(comparison, tries) > 0) == is_kept
