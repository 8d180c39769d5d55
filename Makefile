# Each target sets up what it needs in a local virtual environment.

PYTHON ?= python3

ifeq ($(shell $(PYTHON) -c 'import rclpy, os; print(os.environ["ROS_DISTRO"] and "sourced")' 2>/dev/null),sourced)
# A sourced ROS 2 was built against the system's numpy and OpenCV, so those must stay.
VENV := .venv-$(ROS_DISTRO)
VENV_OPTIONS := --system-site-packages
SYSTEM_NUMPY := $(shell $(PYTHON) -c 'import numpy; print(numpy.__version__)')
INSTALL := $(VENV)/bin/pip install -q --no-deps -e . && \
	$(VENV)/bin/pip install -q numpy==$(SYSTEM_NUMPY) scipy matplotlib pillow jinja2 pyyaml \
	$$(grep -iE '^(hypothesis|mcap|mypy|pytest|rosbags|ruff|threadpoolctl|tqdm|types-.*)==' constraints.txt)
else
VENV := .venv
INSTALL := $(VENV)/bin/pip install -q -c constraints.txt -e '.[ros,test]'
endif

.PHONY: demo test test-humble-versions

demo: $(VENV)/ready
	$(VENV)/bin/k2dnmf demo

test: $(VENV)/ready
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 $(VENV)/bin/pytest

# The tests that need no ROS, on Python 3.10 with the libraries of Ubuntu 22.04.
test-humble-versions: PYTHON = python3.10
test-humble-versions:
	$(PYTHON) -m venv .venv-oldest
	.venv-oldest/bin/pip install -q numpy==1.21.5 scipy==1.8.0 opencv-python-headless==4.5.4.60 \
		pillow==9.0.1 matplotlib==3.5.1 jinja2==3.0.3 hypothesis pytest -e .
	.venv-oldest/bin/pytest

$(VENV)/ready: setup.py constraints.txt
	$(PYTHON) -m venv $(VENV_OPTIONS) $(VENV)
	$(INSTALL)
	touch $@
