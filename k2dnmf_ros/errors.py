"""The project's own errors. Each message is one line that names the cause and the cure."""


class K2dnmfError(Exception):
    """Something the user can put right."""


class FrameError(K2dnmfError):
    """A frame is damaged."""


class UnsupportedFrameError(FrameError):
    """A frame is of a kind or size that cannot be used, so its successors will be too."""


class ModelError(K2dnmfError):
    """A model file cannot be used."""


class SettingError(K2dnmfError):
    """A setting has the wrong name, type or range."""


class RecordingError(K2dnmfError):
    """A recording cannot be read."""


class LabelError(K2dnmfError):
    """The labels are malformed or contradict each other."""


class OutputError(K2dnmfError):
    """An output would destroy a file, or cannot be written."""


class TrainingError(K2dnmfError):
    """The footage does not yield a model worth keeping."""


def one_line(error: BaseException) -> str:
    """Return a library's error as one short line, fit to quote in one of ours."""
    return " ".join(str(error).split())[:200] or type(error).__name__


def explain(error: BaseException) -> str:
    """Return the line that an executable prints before it gives up."""
    if isinstance(error, ModuleNotFoundError):
        from k2dnmf_ros.installing import how_to_install  # Too slow to load for every command.

        package = (error.name or "").partition(".")[0]
        return f"{package} is missing: {how_to_install(package)}"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
