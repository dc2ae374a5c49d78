import signal

import pytest

from seq2rnn.hardware import signals


def test_the_first_signal_waits_and_the_second_does_not():
    survived = []
    with (
        signals.handled_by(signals.stop),
        pytest.raises(signals.Stopped),
        signals.postponed(),
    ):
        for number in (1, 2):
            signal.raise_signal(signal.SIGTERM)
            survived.append(number)
    assert survived == [1]
