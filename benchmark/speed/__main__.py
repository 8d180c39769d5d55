"""Time every interface: python -m benchmark.speed [PART...]."""

import argparse
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmark.synthetic import trained_model

PARTS = ("frame", "node", "training", "interfaces", "offline", "label", "comparison")


def main() -> None:
    """Run the chosen parts in turn. The bags need 9 GB of room in TMPDIR."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
    parts = parser.parse_args().parts or PARTS
    if not set(parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    model = trained_model()
    for part in parts:
        with TemporaryDirectory(prefix="k2dnmf-benchmark-") as scratch:
            model.save(Path(scratch) / "model.npz")
            import_module(f"benchmark.speed.{part}").run(Path(scratch))


if __name__ == "__main__":
    main()
