import json
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import seq2rnn
from seq2rnn import UserError
from seq2rnn.models import TranslationModel
from seq2rnn.storage.arrays import read_arrays, write_arrays
from seq2rnn.storage.model_folder import read_model
from seq2rnn.text.cleaning import clean


@pytest.fixture
def sources(toy_test):
    return toy_test[0][:40]


def test_a_short_run_learns_the_generated_corpus(translator, toy_test):
    assert translator.evaluate(*toy_test).bleu > 80


@pytest.mark.parametrize("beam", [1, 5])
def test_a_sentence_translates_the_same_alone_and_in_any_batch(translator, sources, beam):
    alone = [translator.translate([source], beam)[0] for source in sources]
    assert translator.translate(sources, beam) == alone
    assert translator.translate(sources[::-1] * 9, beam) == alone[::-1] * 9


def test_pruning_leaves_a_confident_models_translations_alone(translator, sources):
    assert translator.translate(sources) == translator.translate(sources, margin=0)


def test_search_ranks_by_the_score_that_teacher_forcing_gives(in_float32, sources):
    best = [results[0] for results in in_float32.search(sources)]
    for result, score in zip(best, in_float32.score(sources, [b.text for b in best]), strict=True):
        assert score.tokens == len(result.pieces)
        assert result.score == pytest.approx(score.log_probability / score.tokens, abs=1e-4)


def test_n_best_lists_are_full_distinct_and_ordered(translator, sources):
    for results in translator.search(sources, n_best=7):
        assert len({tuple(result.pieces) for result in results}) == 7
        scores = [result.score for result in results]
        assert scores == sorted(scores, reverse=True)


def test_sampling_follows_the_seed_however_the_input_is_cut(translator, sources):
    def draw(texts, **options):
        return translator.translate(texts, sample=True, temperature=2, **options)

    assert draw(sources) == draw(sources[:7]) + draw(sources[7:], start=7)
    assert draw(sources) != draw(sources, seed=2)
    assert len(set(draw(sources[:1] * 20))) > 10


def test_a_paragraph_is_translated_sentence_by_sentence(translator, toy_test):
    sources = toy_test[0]
    assert len(" ".join(sources).split()) > 2000
    each = translator.translate(sources)
    assert translator.translate([sources[0], " ".join(sources), ""]) == [
        each[0],
        " ".join(each),
        "",
    ]


@pytest.mark.parametrize("count", [1, 9])
def test_attention_gives_each_piece_a_distribution_over_the_source(translator, sources, count):
    [[result]] = translator.search([" ".join(sources[:count])], attention=True)
    assert result.attention.shape == (len(result.pieces), len(result.source_pieces))
    np.testing.assert_allclose(result.attention.sum(1), 1, atol=1e-5)


def test_a_huge_paragraph_is_translated_without_its_alignment(translator, toy_test):
    [[result]] = translator.search([" ".join(toy_test[0] * 2)], attention=True, beam=1)
    assert len(result.pieces) > 4000
    assert result.attention is None


def test_the_json_of_a_long_line_grows_with_its_length(command, toy_run, toy_test, tmp_path):
    for count in (40, 160):
        (tmp_path / f"{count}.txt").write_text(" ".join(toy_test[0][:count]), encoding="utf-8")
    short, long = (command("translate", toy_run, f"{n}.txt", "--json") for n in (40, 160))
    assert len(long) < 5 * len(short)
    record = json.loads(long)
    assert sum(map(len, record["sentence_attention"])) == len(record["pieces"])


@pytest.mark.parametrize("literal", ["4711.5", "https://example.org/a?b=1", "a.b@example.org"])
def test_a_literal_is_copied_to_its_place(in_float32, literal):
    [[result]] = in_float32.search([f"My brother sees the {literal}."])
    assert result.text.count(literal) == 1
    assert literal in result.source_pieces
    assert literal in result.pieces
    [score] = in_float32.score([f"My brother sees the {literal}."], [result.text])
    assert result.score == pytest.approx(score.log_probability / score.tokens, abs=1e-4)


def test_composed_and_decomposed_accents_translate_alike(translator):
    first, second = translator.search(["The caf\u00e9 sleeps.", "The cafe\u0301 sleeps."])
    assert first[0].source_pieces == second[0].source_pieces
    assert first[0].text == second[0].text


@settings(max_examples=30)
@given(st.lists(st.text() | st.sampled_from(["", " \t", "</s>", "<unk>", "🦭", "ᚠᚢᚦ"]), max_size=8))
def test_n_lines_in_give_n_clean_lines_out(translator, lines):
    for options in ({}, {"sample": True, "temperature": 100}):
        for line, text in zip(lines, translator.translate(lines, **options), strict=True):
            assert len(text.encode().decode().splitlines()) == bool(clean(line))
            assert not any(mark in text and mark not in line for mark in ("<unk>", "<0x", "\ufffd"))


def craving(toy_run, tmp_path, cravings):
    """The finished run's model, made to want these pieces above all."""
    model = shutil.copytree(toy_run / "model", tmp_path / "model")
    target = read_model(model)[0].tokenizers.target
    settings = json.loads((model / "model.json").read_text())
    (model / "model.json").write_text(
        json.dumps(settings | {"shortlist": list(range(target.size)), "word_table": ""})
    )
    header, weights = read_arrays(model / "weights.npz")
    pieces = target.pieces(range(target.size))
    for piece in cravings:
        weights["output_bias"][pieces.index(piece)] = 100
    write_arrays(model / "weights.npz", header, weights)
    return seq2rnn.load(model, engine="tensorflow")


def test_a_model_that_wants_to_say_nothing_still_gives_text(toy_run, tmp_path):
    silent = craving(toy_run, tmp_path, ["</s>", "<unk>", "<0x0A>", "<0x20>", "<0xC3>"])
    assert silent.translate(["The dog sleeps."]) == ["The dog sleeps."]


def test_a_slot_is_written_once_and_only_for_a_source_that_has_it(toy_run, tmp_path):
    eager = craving(toy_run, tmp_path, ["<0x02>"])
    [one], [two] = eager.search(["I see 7 dogs.", "I see 7 dogs and 9 cats."])
    assert "<0x02>" not in one.pieces + two.pieces
    assert (two.pieces[0], two.pieces.count("9"), two.pieces.count("7")) == ("9", 1, 1)


def test_a_model_that_wants_to_end_writes_all_of_its_many_slots_first(toy_run, tmp_path):
    numbers = [str(n) for n in range(101, 112)]
    [[result]] = craving(toy_run, tmp_path, ["</s>"]).search([f"I see {' and '.join(numbers)}."])
    assert sorted(result.pieces) == [*numbers, "</s>"]


def test_a_glossary_changes_the_term_and_nothing_else(translator):
    text, glossary = "My friend sees the dog.", {"dog": "Köter"}
    assert translator.translate([text], glossary=glossary) == ["Mein Freund sieht den Köter."]


def test_tags_and_capitals_are_placed_by_the_models_attention(translator):
    assert translator.translate(["My friend has <b>seen</b> the BLACK dogs."]) == [
        "Mein Freund hat die SCHWARZEN Hunde <b>gesehen</b>."
    ]


def test_graphs_are_traced_once_whatever_the_lengths_and_settings(toy_run, sources, monkeypatch):
    traces, step = [], TranslationModel.decode_step
    monkeypatch.setattr(TranslationModel, "decode_step", lambda *x: traces.append(1) or step(*x))
    translator = seq2rnn.load(toy_run, engine="tensorflow")
    for size in (40, 1, 2, 7):
        texts = ["word " * size, *sources[:size]]
        translator.translate(texts, beam=size, length_penalty=size / 10)
        translator.translate(texts, sample=True, top_k=size)
    assert len(traces) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: t.translate("A dog."), r"pass \[text\]"),
        (lambda t: t.translate([None]), "holds None"),
        (lambda t: t.translate(["A"], beam=10**9), "`beam` is 1000000000.*100"),
        (lambda t: t.translate(["A"], bean=2), "options of a search are beam"),
        (lambda t: t.translate(["A"], top_k=2), "--sample"),
        (lambda t: t.score(["A", "B"], ["C"]), "2 sources but 1 targets"),
        (lambda t: t.score(["A"], ["x " * 6000]), "Target 1 has .* limit .* 5,000"),
    ],
)
def test_mistakes_are_explained(translator, call, message):
    with pytest.raises(UserError, match=message):
        call(translator)


def test_no_sentence_of_a_short_line_is_dropped(translator):
    sentences = ["I sleep.", "We work."]
    assert translator.translate([" ".join(sentences)]) == [
        " ".join(translator.translate(sentences))
    ]


def test_a_model_trained_on_several_sentences_a_line_gets_them_whole(toy_run, tmp_path):
    settings = shutil.copytree(toy_run / "model", tmp_path / "model") / "model.json"
    settings.write_text(
        settings.read_text().replace('"usual_sentences": 1', '"usual_sentences": 2')
    )
    two, three = seq2rnn.load(tmp_path).search(["I go. We go.", "I go. We go. I go."])
    assert [results[0].source_pieces.count("</s>") for results in (two, three)] == [1, 3]


def test_references_may_be_arrays_and_several_sets(translator, sources):
    translations = np.array(translator.translate(sources))
    assert translator.evaluate(sources, translations).bleu == pytest.approx(100)
    assert translator.evaluate(sources, [sources, translations]).bleu == pytest.approx(100)
