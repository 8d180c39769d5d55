"""Entry points of the node executables: signals, start-up errors and exit codes."""

import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from types import FrameType

from k2dnmf_ros.errors import K2dnmfError, explain, one_line
from k2dnmf_ros.process import tune_process

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGQUIT, signal.SIGHUP)


def detector() -> int:
    """Run the detector node until it is told to stop."""
    return _run("detector")


def trainer() -> int:
    """Run the trainer node to its end."""
    return _run("trainer")


def _run(node: str) -> int:
    # A signal only leaves a note. rclpy's own handlers would shut the context down at once, and
    # the detector must still be able to publish its last "false".
    received: list[int] = []

    def note(number: int, _: FrameType | None) -> None:
        received.append(number)

    for number in _SIGNALS:
        # Under nohup the node is meant to outlive the terminal.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, note)
    _fill_closed_streams()
    tune_process()
    try:
        _start_ros()
        import_module(f"k2dnmf_ros.nodes.{node}").run(lambda: bool(received))
    except (K2dnmfError, OSError, ModuleNotFoundError) as error:
        print(f"{node}_node: error: {explain(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + received[0]
    finally:
        for number in _SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        with suppress(KeyError):
            sys.modules["rclpy"].try_shutdown()
    return 0


def _fill_closed_streams() -> None:
    """Keep DDS from opening a socket where stderr was, and getting the log written into it."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)
    # rclpy's events executor needs one as well.
    sys.stderr = sys.stderr or os.fdopen(2, "w", closefd=False)


def _start_ros() -> None:
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise K2dnmfError(f"bad ROS arguments or parameter file: {one_line(error)}") from error
