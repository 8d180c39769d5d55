"""Skip the tests that need what a ROS install lacks, so that `colcon test` passes there.

A missing pip-only package is replaced by a placeholder, which can be imported and skips whichever
test calls into it. So the other tests of the same file still run.
"""

import re
import sys
from importlib.machinery import ModuleSpec
from importlib.metadata import distributions
from types import ModuleType

import hypothesis.strategies
import pytest

from k2dnmf_ros.installing import ONLY_FROM_PIP

MISSING = [name for name in ONLY_FROM_PIP if not list(distributions(name=name))]
_APT_HYPOTHESIS = (6, 100)
"""Humble and Jazzy both have an older one than this."""


class _Placeholder(type):
    """Its instances are exception classes, so they serve in annotations and after `except`."""

    def __getattr__(cls, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return _Placeholder(f"{cls.__name__}.{name}", (Exception,), {})

    def __getitem__(cls, _):
        return cls

    def __call__(cls, *_, **__):
        __tracebackhide__ = True
        package = cls.__name__.partition(".")[0]
        # A skip is no Exception, so it gets past the product's own error handling.
        pytest.skip(f"needs {package}, which only pip has", allow_module_level=True)


class _Importer:
    def find_spec(self, name, path, target=None):
        if name.partition(".")[0] in MISSING:
            return ModuleSpec(name, self, is_package=True)
        return None

    def create_module(self, spec):
        return ModuleType(spec.name)

    def exec_module(self, module):
        placeholder = _Placeholder(module.__name__, (Exception,), {})
        module.__getattr__ = placeholder.__getattr__


def stand_in_for_missing_packages():
    sys.meta_path.append(_Importer())


def skip_if_a_package_is_to_blame(report):
    """Turn a failure that the install explains into a skip."""
    if report.failed and (reason := _child_lacked(report) or _hypothesis_lacked(report)):
        report.outcome = "skipped"
        report.longrepr = (report.fspath, 1, f"Skipped: {reason}")


def _child_lacked(report):
    """A child process has no placeholders, and ends with the product's own message."""
    said = f"{report.capstderr}{report.longrepr}"
    name = next((name for name in MISSING if f"error: {name} is missing: run " in said), None)
    return name and f"needs {name}, which only pip has"


def _hypothesis_lacked(report):
    if hypothesis.__version_info__ >= _APT_HYPOTHESIS:
        return None
    functions = "|".join([*hypothesis.__all__, *hypothesis.strategies.__all__])
    lack = re.search(
        r"(?m)^E +\w+Error: ((?:module|cannot import name '\w+' from) 'hypothesis[.'].*"
        rf"|(?:{functions})\(\) got an unexpected keyword argument.*)",
        str(report.longrepr),
    )
    return lack and f"needs a newer hypothesis: {lack[1]}"
