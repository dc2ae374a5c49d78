import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from seq2rnn.corpus.examples.batches import cut_batches, plan_epoch
from seq2rnn.corpus.examples.encoded import Encoded

LENGTHS = np.random.default_rng(0).integers(1, 30, 500)
BATCH_SPEC = Encoded([[7] * n for n in LENGTHS], end_id=1)


def plan(weights=1.0, seed=1, epoch=0):
    return plan_epoch(BATCH_SPEC, BATCH_SPEC, np.broadcast_to(weights, 500), 200, seed, epoch)


def test_sentences_are_closed_and_padded_with_the_end():
    ids, lengths = Encoded([[5, 6], [], [7, 8, 9]], end_id=1).padded(np.array([1, 0]))
    assert ids.tolist() == [[1, 1, 1], [5, 6, 1]]
    assert lengths.tolist() == [1, 3]


@given(st.lists(st.integers(1, 50)), st.integers(1, 100))
def test_cutting_keeps_every_row_and_the_capacity(sizes, capacity):
    sizes = np.array(sizes, int)
    batches = cut_batches(np.arange(len(sizes)), sizes, capacity)
    assert [row for batch in batches for row in batch] == list(range(len(sizes)))
    assert all(len(batch) == 1 or len(batch) * sizes[batch].max() <= capacity for batch in batches)


def test_an_epoch_shows_each_pair_once_with_little_padding():
    batches = plan()
    assert sorted(np.concatenate(batches)) == list(range(500))
    padded = sum(BATCH_SPEC.padded(batch)[0].size for batch in batches)
    assert padded < 1.05 * BATCH_SPEC.lengths.sum()


def test_the_order_follows_from_the_seed_and_the_epoch():
    first, again, *others = map(np.concatenate, (plan(), plan(), plan(seed=2), plan(epoch=1)))
    assert first.tolist() == again.tolist()
    assert all(first.tolist() != other.tolist() for other in others)


def test_pools_draw_on_the_whole_corpus(monkeypatch):
    monkeypatch.setattr("seq2rnn.corpus.examples.batches.POOL", 100)
    batches = plan(np.repeat([1, 2], 250))
    assert np.bincount(np.concatenate(batches)).tolist() == [1] * 250 + [2] * 250
    assert np.median([np.ptp(batch) for batch in batches]) > 300


def test_weights_set_how_often_a_pair_is_shown():
    counts = np.bincount(np.concatenate(plan(np.repeat([2, 0.5], 250))), minlength=500)
    assert set(counts[:250]) == {2}
    assert 100 < counts[250:].sum() < 150
    assert len(plan(1e-9)) == 1


def test_batches_do_not_come_in_order_of_length():
    longest = [LENGTHS[batch].max() for batch in plan()]
    assert abs(np.corrcoef(longest, range(len(longest)))[0, 1]) < 0.5


def test_a_source_far_longer_than_usual_gets_a_batch_of_its_own():
    source, target = Encoded([[7] * 999] + [[7]] * 499, end_id=1), Encoded([[7]] * 500, end_id=1)
    batches = plan_epoch(source, target, np.ones(500), 300, seed=1, epoch=0)
    assert [0] in [batch.tolist() for batch in batches]
