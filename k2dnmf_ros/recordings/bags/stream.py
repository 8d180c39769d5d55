"""One camera topic of a bag, as a recording."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from k2dnmf_ros.camera.message import decode
from k2dnmf_ros.camera.picture import Picture, Size
from k2dnmf_ros.recordings.bags.bag import Bag
from k2dnmf_ros.recordings.bags.messages import Read, Topic, image_stamp, parse
from k2dnmf_ros.recordings.recording import Frame, Recording
from k2dnmf_ros.recordings.timeline import timeline


class BagStream(Recording):
    """A topic's messages on the timeline, which counts from the bag's first on any topic."""

    def __init__(self, bag: Bag, topic: str) -> None:
        self._bag = bag
        self._storages = [each for each in bag.storages if topic in each.frames]
        self._rows = np.concatenate(
            [np.insert(each.frames[topic], 0, n, axis=1) for n, each in enumerate(self._storages)]
        )
        """For each message in recorded order: its file's number, and its row of that file."""
        self._timeline = timeline(self._rows[:, 1], bag.times)
        self._times = self._timeline.times
        super().__init__(bag.path, self._timeline.period, topic)

    @property
    def duration(self) -> float:
        """Seconds to the bag's last message on any topic."""
        return self._timeline.duration

    @property
    def frame_count(self) -> int:
        """The number of messages."""
        return len(self._rows)

    def earlier(self, time: float, count: int) -> float:
        """Return the time of the frame `count` frames before, however long ago that was."""
        return float(self._times[max(self._first_at(time) - count, 0)])

    def _first_at(self, time: float) -> int:
        return int(np.searchsorted(np.maximum.accumulate(self._times), time))

    def _fetch(self, index: int) -> tuple[Topic, int, Read | None]:
        """Return a message's topic, its bag time, and its content unless that is lost."""
        file, received, block, offset = self._rows[index].tolist()
        storage = self._storages[file]
        return storage.topics[self.topic], received, storage.fetch(received, block, offset)

    def _losses(self, count: int) -> list[str]:
        """Compare the count of messages in a whole pass with the promised one."""
        losses = self._bag.losses()
        promised = max(self.frame_count, self._bag.promise.messages.get(self.topic, 0))
        if count < promised:
            losses.append(f"only {count} of {promised} frames could be read")
        elif losses:
            losses.append(f"{count} frames were read")
        return losses + self._timeline.notes


class ImageStream(BagStream):
    """A topic of single pictures, in order of time."""

    def __init__(self, bag: Bag, topic: str) -> None:
        super().__init__(bag, topic)
        order = np.argsort(self._times, kind="stable")
        self._rows, self._times = self._rows[order], self._times[order]

    def frames(self, start: float = 0.0) -> Iterator[Frame]:
        """Yield the frames from `start`."""
        count = 0
        for index in range(self._first_at(start), self.frame_count):
            topic, received, read = self._fetch(index)
            if read:
                count += 1
                time, stamp = float(self._times[index]), image_stamp(topic, read)
                yield Frame(time, stamp, received, partial(_decode, topic, read))
        if start <= 0:
            self.losses = self._losses(count)


def _decode(topic: Topic, read: Read, needed: Size) -> Picture:
    return decode(parse(topic, read), needed)
