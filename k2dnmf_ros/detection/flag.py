"""The debounced flag."""

from k2dnmf_ros.settings import DetectorSettings


class Flag:
    """Changes only after enough samples in a row disagree with it."""

    def __init__(self) -> None:
        self.is_up = False
        self._dissent = 0

    def update(self, degree: float, settings: DetectorSettings) -> None:
        """Take one sample's matching degree."""
        agrees = (degree >= settings.control_limit) == self.is_up
        self._dissent = 0 if agrees else self._dissent + 1
        if self._dissent >= (settings.release_frames if self.is_up else settings.confirm_frames):
            self.is_up, self._dissent = not self.is_up, 0
