"""The files that must agree with each other, and who may import what."""

import ast
import re
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

import k2dnmf_ros
from k2dnmf_ros.settings import DetectorSettings, TrainerInputs, TrainingSettings

ROOT = Path(__file__).parent.parent
LAYERS = [
    *("factorisation", "camera", "features", "classifiers", "model", "detection"),
    *("recordings", "training", "reports", "evaluation"),
    *("comparison", "labelling", "nodes", "demo", "cli", "api"),
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def reachable(module, found):
    if module not in found:
        found.add(module)
        path = ROOT / f"{module.replace('.', '/')}.py"
        for name in imports(path) if module.startswith("k2dnmf_ros.") else ():
            reachable(name, found)
    return found


@pytest.mark.parametrize(
    ("name", "groups"),
    [("detector", [DetectorSettings]), ("trainer", [TrainerInputs, TrainingSettings])],
)
def test_the_config_files_and_docs_hold_every_setting(name, groups):
    values = yaml.safe_load((ROOT / f"config/{name}.yaml").read_text())["/**"]["ros__parameters"]
    assert set(values) == {key for group in groups for key in group.specs()}
    for group in groups:
        assert asdict(group().changed(values)) == asdict(group())
    docs = (ROOT / "docs/nodes.md").read_text()
    assert [key for key in values if f"`{key}`" not in docs] == []


def test_one_version():
    assert ElementTree.parse(ROOT / "package.xml").findtext("version") == k2dnmf_ros.__version__
    assert f'version="{k2dnmf_ros.__version__}"' in (ROOT / "setup.py").read_text()


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    names = {name for path in (ROOT / "k2dnmf_ros" / layer).rglob("*.py") for name in imports(path)}
    later = "|".join(
        rf"k2dnmf_ros\.{other}\b" for other in [*LAYERS[LAYERS.index(layer) + 1 :], "-"]
    )
    forbidden = later if layer == "nodes" else f"{later}|rclpy"
    assert [name for name in names if re.match(forbidden, name)] == []


def test_the_detector_imports_only_what_package_xml_gets_from_apt():
    modules = reachable("k2dnmf_ros.nodes.detector", set())
    keys = {each.text for each in ElementTree.parse(ROOT / "package.xml").iter("exec_depend")}
    names = {"cv2": "python3-opencv", "PIL": "python3-pil", "numpy": "python3-numpy"}
    outside = {name.partition(".")[0] for name in modules} - {
        "k2dnmf_ros",
        *sys.stdlib_module_names,
    }
    assert {names.get(name, name) for name in outside} <= keys
    assert not [
        name for name in modules if re.search("recordings|training|evaluation|comparison", name)
    ]


def test_help_loads_nothing_heavy():
    program = (
        "import sys, k2dnmf_ros.cli.main, k2dnmf_ros.nodes.main; print('numpy' in sys.modules)"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True) == "False\n"
    )
