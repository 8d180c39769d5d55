import sys
from pathlib import Path

# Humble's pytest 6.2 has no `pythonpath` setting.
sys.path[:0] = [str(Path(__file__).parents[1]), str(Path(__file__).parent)]

from k2dnmf_ros.process import tune_process

tune_process()

from support import skipping

skipping.stand_in_for_missing_packages()

import signal
from types import SimpleNamespace

import hypothesis
import pytest

from k2dnmf_ros import Model
from k2dnmf_ros.cli.main import main
from support.frames import scenes
from support.recordings import write_bag, write_folder

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    skipping.skip_if_a_package_is_to_blame((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    skipping.skip_if_a_package_is_to_blame((yield).get_result())


def pytest_itemcollected(item):
    """Keep each folder in one process: it shares fixtures, and the nodes need DDS to themselves."""
    item.add_marker(pytest.mark.xdist_group(Path(item.location[0]).parent.name))


@pytest.fixture(scope="session")
def bags(tmp_path_factory):
    """A target bag and a background bag, 48 samples each."""
    folder = tmp_path_factory.mktemp("bags")
    return SimpleNamespace(
        target=write_bag(folder / "target", scenes(True), fps=4),
        background=write_bag(folder / "background", scenes(False), "mcap", fps=4),
    )


@pytest.fixture(scope="session")
def training_recordings(request, tmp_path_factory):
    """The bags, or else their frames as images, so that a vehicle can still test its detector."""
    if not skipping.MISSING:
        return request.getfixturevalue("bags")
    folder = tmp_path_factory.mktemp("images")
    return SimpleNamespace(
        target=write_folder(folder / "target", scenes(True)),
        background=write_folder(folder / "background", scenes(False)),
    )


def _train(folder, target, background):
    path = folder / "model.npz"
    assert main(["train", f"--target={target}", f"--background={background}", f"-o={path}"]) == 0
    return path


@pytest.fixture(scope="session")
def model_path(training_recordings, tmp_path_factory):
    given = training_recordings
    return _train(tmp_path_factory.mktemp("model"), given.target, given.background)


@pytest.fixture(scope="session")
def opposite_model_path(training_recordings, tmp_path_factory):
    """A model that flags what the usual one does not."""
    given = training_recordings
    return _train(tmp_path_factory.mktemp("opposite"), given.background, given.target)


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
