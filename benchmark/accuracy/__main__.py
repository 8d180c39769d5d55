"""Accuracy on a footage folder: python -m benchmark.accuracy FOOTAGE [PART...]."""

import argparse
from importlib import import_module
from pathlib import Path

_PARTS = ("presence", "location", "props", "axis")
_SLOW_PARTS = ("peers",)


def main() -> None:
    """Print the tables of the chosen parts."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument(
        "parts",
        nargs="*",
        help=f"default: {' '.join(_PARTS)}; also peers, which needs benchmark/requirements.txt",
    )
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    if not set(arguments.parts) <= {*_PARTS, *_SLOW_PARTS}:
        parser.error(f"the parts are {', '.join(_PARTS + _SLOW_PARTS)}")
    for part in arguments.parts or _PARTS:
        import_module(f"benchmark.accuracy.{part}").run(arguments.footage, range(arguments.seeds))


if __name__ == "__main__":
    main()
