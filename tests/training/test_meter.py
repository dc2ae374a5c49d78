import time

from seq2rnn.training.meter import Meter
from seq2rnn.training.progress import Progress
from seq2rnn.training.update import Update


def test_a_record_holds_the_means_since_the_record_before():
    meter = Meter(None, Progress(), time.monotonic())
    meter.count(Update(90, 10, 7, clipped=True), learning_rate=0.1, seconds=1)
    meter.log({})
    for update in (Update(5, 1, 3, clipped=True), Update(3, 3, 1)):
        meter.count(update, learning_rate=0.1, seconds=1)
    record = meter.log({})
    assert (record["loss"], record["gradient_norm"], record["clipped"]) == (2, 2, 0.5)
    assert (record["target_tokens"], record["train_seconds"]) == (14, 3)
