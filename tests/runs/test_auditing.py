import json

import seq2rnn
from seq2rnn.corpus.reading.named import read_named
from seq2rnn.evaluation import suspicion
from seq2rnn.tasks.translation import TranslationTask


def test_wrong_pairs_come_first_with_their_lines_until_the_corpus_changes(
    tiny_config, tmp_path, only_training, command
):
    pairs = list(read_named("toy:train", ("en", "de"), TranslationTask.corpus_kind))[:1500]
    pairs = list(dict.fromkeys(pairs))
    long = [row for row, pair in enumerate(pairs) if 55 < len(pair.target) < 65]
    faults = {
        long[0]: (pairs[long[0]].source, suspicion.COPY),
        long[1]: (pairs[long[1]].target[:25], suspicion.SHORT_TARGET),
        long[2]: (pairs[long[9]].target, suspicion.UNRELATED),
    }
    rows = [f"{x.source}\t{faults.get(row, [x.target])[0]}\n" for row, x in enumerate(pairs)]
    corpus = tmp_path / "pairs.tsv"
    corpus.write_text("en\tde\n\n" + "".join(rows), "utf-8")
    run = seq2rnn.fit(tiny_config, ["training.max_steps=1"])

    found = list(map(json.loads, command("audit", run, "--worst", 3, "--json").splitlines()))
    assert {x["line"] - 3: (x["target"], x["reason"]) for x in found} == faults
    assert {x["file"] for x in found} == {str(corpus)}
    assert f"{corpus}, line {found[0]['line']}: {found[0]['reason']}" in command("audit", run)

    corpus.write_text("".join(rows[100:]), "utf-8")
    assert "`data.train` has changed" in command("audit", run, fails=True)
