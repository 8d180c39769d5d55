from k2dnmf_ros.process import tune_process

tune_process()

import signal
from types import SimpleNamespace

import hypothesis
import pytest

from k2dnmf_ros import Model
from k2dnmf_ros.cli.main import main
from support.frames import scenes
from support.recordings import write_bag

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def bags(tmp_path_factory):
    """A target bag and a background bag, 48 samples each."""
    folder = tmp_path_factory.mktemp("bags")
    return SimpleNamespace(
        target=write_bag(folder / "target", scenes(True), fps=4),
        background=write_bag(folder / "background", scenes(False), "mcap", fps=4),
    )


def _train(folder, target, background):
    path = folder / "model.npz"
    assert main(["train", f"--target={target}", f"--background={background}", f"-o={path}"]) == 0
    return path


@pytest.fixture(scope="session")
def model_path(bags, tmp_path_factory):
    return _train(tmp_path_factory.mktemp("model"), bags.target, bags.background)


@pytest.fixture(scope="session")
def opposite_model_path(bags, tmp_path_factory):
    """A model that flags what the usual one does not."""
    return _train(tmp_path_factory.mktemp("opposite"), bags.background, bags.target)


@pytest.fixture(scope="session")
def model(model_path):
    return Model.load(model_path)


@pytest.fixture
def k2dnmf(capfd):
    """Run the command line in this process."""

    def run(*arguments):
        capfd.readouterr()
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            code = exit.code
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
        out, err = capfd.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run
