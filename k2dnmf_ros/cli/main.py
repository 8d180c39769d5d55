"""The one entry point, which turns interrupts and errors into exit codes."""

import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from k2dnmf_ros.cli.arguments import as_options, parse_arguments
from k2dnmf_ros.errors import K2dnmfError, explain
from k2dnmf_ros.process import tune_process


def main(argv: Sequence[str] | None = None) -> int:
    """Run one verb and return the exit code."""
    arguments = parse_arguments(argv)
    tune_process()
    # Like Ctrl-C, so that scratch files and child processes are cleaned up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        import_module(f"k2dnmf_ros.cli.{arguments.verb}").run(arguments)
    except BrokenPipeError:
        return 141
    except (K2dnmfError, OSError, ModuleNotFoundError) as error:
        print(f"k2dnmf: error: {as_options(explain(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("k2dnmf: interrupted", file=sys.stderr)
        return 130
    return 0
