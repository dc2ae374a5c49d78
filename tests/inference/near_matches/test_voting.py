import json
import random
import shutil

import pytest

import seq2rnn
from seq2rnn.decoding.graph_search import GraphSearcher

APPROVED = {"My friend sees the black dog.": "Mein Freund besucht den schwarzen Hund."}
NEAR, EXPECTED = "My brother sees the black dog.", "Mein Bruder besucht den schwarzen Hund."


@pytest.fixture(scope="module")
def without_table(toy_run, tmp_path_factory):
    folder = shutil.copytree(toy_run / "model", tmp_path_factory.mktemp("old") / "model")
    settings = json.loads((folder / "model.json").read_text())
    assert settings.pop("word_table")
    (folder / "model.json").write_text(json.dumps(settings))
    return seq2rnn.load(folder)


@pytest.mark.parametrize("members", [1, 2])
@pytest.mark.parametrize("engine", ["auto", "onnx", "tensorflow"])
def test_a_near_match_lends_its_wording_on_every_engine(toy_run, engine, members):
    translator = seq2rnn.load(*[toy_run] * members, engine=engine)
    texts = [NEAR, "Two cats sleep."]
    (near,), (far,) = translator.search(texts, memory=APPROVED)
    assert near.text == EXPECTED != translator.translate([NEAR])[0]
    assert near.match[:2] == next(iter(APPROVED.items()))
    assert 0.5 < near.match.similarity < 1
    assert not near.warnings
    assert (far.text, far.match) == (translator.translate(texts)[1], None)


def test_so_it_does_without_a_word_table_and_beside_the_search_for_a_gpu(without_table, toy_run):
    in_a_graph = seq2rnn.load(toy_run, engine="tensorflow")
    old = in_a_graph.backend
    in_a_graph.backend = GraphSearcher(in_a_graph.spec, [old.engine], old.device, lambda: old.model)
    for translator in (without_table, in_a_graph):
        assert translator.translate([NEAR], memory=APPROVED) == [EXPECTED]


@pytest.mark.parametrize("has_table", [True, False])
def test_the_wording_of_a_sentence_that_differs_in_a_word_is_never_trusted(
    translator, without_table, toy_test, has_table
):
    """One word is changed or added: to one that the model knows, or that it has never seen."""
    chance, translator = random.Random(0), translator if has_table else without_table
    others = ["not", "cannot", "disables", "never", "Okonkwo", "17", "red", "horse", "barely"]
    pasted = 0
    for source, target in list(zip(*toy_test, strict=True))[:150]:
        words = source.split()
        place, other = chance.randrange(1, len(words)), chance.choice(others)
        words[place : place + (place < len(words) - 1 and chance.random() < 0.5)] = [other]
        changed = " ".join(words)
        ((result,),) = translator.search([changed], memory={source: target})
        if changed != source and result.text == target:
            pasted += 1
            assert result.warnings
            assert result.confidence < 0.4
    assert pasted


def test_a_word_that_only_the_match_has_does_not_come_back(translator):
    memory = {"The hungry dog sees the cat.": "Der hungrige Hund sieht das Pferd."}
    texts = ["The dog sees the cat.", "The black dog sees the cat."]
    assert translator.translate(texts, memory=memory) == [
        "Der Hund sieht das Pferd.",
        "Der schwarze Hund sieht das Pferd.",
    ]


def test_the_other_words_agree_with_the_one_that_has_changed(translator):
    found = translator.translate(["My sister sees the black cat."], memory=APPROVED)
    assert found == ["Meine Schwester besucht die schwarze Katze."]


def test_a_word_that_the_model_cannot_spell_is_not_written_in_part(translator):
    memory = {source: target.replace("besucht", "besuchж") for source, target in APPROVED.items()}
    assert translator.translate([NEAR], memory=memory) == translator.translate([NEAR])


def test_what_is_remembered_counts_from_the_next_call_and_before_a_memory(toy_run, tmp_path):
    translator, (source,) = seq2rnn.load(toy_run), APPROVED
    translator.remember([(source, "Erst so.")])
    translator.remember(APPROVED)
    other = {source: "Anders.", "The cat.": "Die Mieze."}
    found = translator.translate([source, NEAR, "the cat"], memory=other)
    assert found == [APPROVED[source], EXPECTED, "Die Mieze"]
    (tmp_path / "a.md").write_text(f"# {NEAR}\n")
    translator.translate_file(tmp_path / "a.md", tmp_path / "b.md")
    assert (tmp_path / "b.md").read_text() == f"# {EXPECTED}\n"


def test_json_and_a_catalogue_name_the_match(toy_run, command, program, tmp_path):
    ((source, target),) = APPROVED.items()
    (tmp_path / "memory.tsv").write_text(f"{source}\t{target}\n", encoding="utf-8")
    (tmp_path / "in.txt").write_text(f"{source.lower()}\nTwo cats sleep.\n")
    lines = command("translate", toy_run, "in.txt", "--memory", "memory.tsv", "--json")
    exact, far = (json.loads(line)["match"] for line in lines.splitlines())
    assert (exact, far) == ({"source": source, "target": target, "similarity": 1}, None)

    (tmp_path / "a.po").write_text(f'#, c-format\nmsgctxt "x"\nmsgid "{NEAR}"\nmsgstr ""\n')
    command("translate", toy_run, "a.po", "-o", "b.po", "--memory", "memory.tsv")
    entry = f'#, fuzzy, c-format\n#| msgid "{source}"\nmsgctxt "x"\nmsgid "{NEAR}"\n'
    assert f'{entry}msgstr "{EXPECTED}"' in program("msgcat", tmp_path / "b.po")


def test_a_vote_for_a_placeholder_follows_it_to_its_new_place(translator):
    memory = {"{a} sees the dog of {b}.": "{b} sieht den Hund von {a}."}
    found = translator.translate(["{b} sees the cat of {a}."], memory=memory)[0]
    assert found.index("{b}") < found.index("{a}")


def test_a_doubt_about_one_sentence_lowers_the_confidence_of_its_paragraph(translator):
    memory = {"The dog sees the cat?": "Sieht der Hund die Katze?", "I sleep.": "Ich schlafe. " * 9}
    ((result,),) = translator.search(["The dog sees the cat. I sleep."], memory=memory)
    assert "near_match" in result.warnings
    assert result.confidence <= 0.3
