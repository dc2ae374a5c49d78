import pytest

from seq2rnn.corpus.directions import load_directions
from seq2rnn.runs.configuration import read_config
from seq2rnn.tasks.translation import TranslationTask
from seq2rnn.tasks.translation_examples import profile_directions


def fine_tuned(parent, tokenizers, targets):
    """The profiles for a corpus whose translators drop the first capital."""
    train = [{"pairs": [("A dog.", "ein Hund.")], "target_language": x} for x in targets]
    dev = [{"pairs": [("A cat.", "eine Katze.")], "target_language": x} for x in targets]
    languages = {"source_language": "en", "target_language": targets[0]}
    data = read_config({"data": languages | {"train": train, "dev": dev}}, []).data
    corpora = load_directions(data, TranslationTask.corpus_kind)
    return profile_directions(corpora, tokenizers, data, parent)


@pytest.mark.parametrize(("target", "is_inherited"), [("de", True), ("it", False)])
def test_a_parent_that_writes_in_lower_case_still_gets_its_capitals_back(
    translator, target, is_inherited
):
    metadata, tokenizers = translator.spec
    (profile,) = fine_tuned(metadata, tokenizers, [target])
    assert profile.respells_openings == profile.keeps_capital == is_inherited


@pytest.mark.parametrize(
    ("targets", "places"),
    [(["fr"], [1]), (["de-AT"], [0]), (["fra", "it"], [1, 2]), (["de-AT", "de-CH"], [2, 3])],
)
def test_a_language_keeps_its_parents_tag_under_any_code(translator, targets, places):
    tokenizers, tags = translator.spec.tokenizers, translator.spec.tokenizers.source.tag_ids
    inherited = [
        translator.profile.model_copy(update={"target_language": language, "tag": tag})
        for language, tag in zip(("de", "fr"), tags, strict=False)
    ]
    parent = translator.spec.with_profiles(inherited).metadata
    profiles = fine_tuned(parent, tokenizers, targets)
    assert [profile.tag for profile in profiles] == [tags[place] for place in places]
