"""The hardware that the caller asked for."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from seq2rnn.hardware.cluster import ALONE, Cluster
from seq2rnn.hardware.process import import_tensorflow

if TYPE_CHECKING:
    from seq2rnn.hardware.device import Device


@dataclass
class Hardware:
    device_name: str | None = None
    threads: int | None = None
    cluster: Cluster = ALONE

    @cached_property
    def device(self) -> "Device":
        """The first use imports TensorFlow, so it should come after the checks of the input."""
        import_tensorflow()
        from seq2rnn.hardware.device import Device

        return Device(self.device_name, self.threads)
