"""Which events may have killed a replica, known from nothing but the notes on the group's offsets.

Whoever takes over a partition with a backlog notes "trying" on its offset, and keeps the note there until it is past
the one batch that its predecessor can have been working on, or gives the partition up in good order. To find the note
is to learn that the last owner did neither, so those events run in a child process. The note condemns nothing: SIGKILL
leaves it too. Only an event that is seen to kill the child becomes a dead letter, after two replicas at most.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from grantline.stream.kafka.messages import Checkpoint, Partition

TRYING = "grantline:trying"


@dataclass
class _Window:
    """The events at the start of a partition that its last owner can have been working on."""

    offset: int
    events: int
    end: int  # the partition's end at the takeover; no predecessor saw what lies beyond
    suspect: bool


class Suspects:
    """Knows the suspect window of each partition that this replica holds, and the note to commit there."""

    def __init__(
        self, starts: Mapping[Partition, Checkpoint], ends: Mapping[Partition, int], batch_events: int
    ) -> None:
        self._windows = {
            partition: _Window(start.offset, batch_events, ends[partition], suspect=start.note == TRYING)
            for partition, start in starts.items()
            if start.offset < ends[partition]
        }
        # To be committed before any event is processed.
        self.first_notes = {
            partition: starts[partition]._replace(note=TRYING)
            for partition, window in self._windows.items()
            if not window.suspect
        }

    def __contains__(self, partition: Partition) -> bool:
        return partition in self._windows and self._windows[partition].suspect

    def __bool__(self) -> bool:
        return any(window.suspect for window in self._windows.values())

    def advance(self, partition: Partition, offset: int, events: int) -> str:
        """The note to commit with this offset, after so many more events."""
        if window := self._windows.get(partition):
            window.offset, window.events = offset, window.events - events
            if window.events > 0 and offset < window.end:
                return TRYING
            del self._windows[partition]
        return ""

    def release(self) -> dict[Partition, Checkpoint]:
        """The offsets that take back this replica's own notes. A note that it found stays for the next owner."""
        own = [partition for partition, window in self._windows.items() if not window.suspect]
        return {partition: Checkpoint(self._windows.pop(partition).offset) for partition in own}
