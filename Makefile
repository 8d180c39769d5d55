# Each target sets up what it needs in a hidden folder here, once.
# ARGS goes to pytest: make test-arm ARGS="test/camera -x"

PYTHON ?= python3
SOURCED_ROS := $(shell $(PYTHON) -c 'import os, rclpy; print(os.environ["ROS_DISTRO"])' 2>/dev/null)

# Without a sourced ROS 2, one pinned environment does everything, with ROS from wheels.
RUN := $(if $(SOURCED_ROS),.venv-on-$(SOURCED_ROS),.venv)
LINT := $(if $(SOURCED_ROS),.venv-lint,.venv)

# The lines of constraints.txt for some packages.
pinned = $(foreach name,$(1),$(shell grep -i '^$(name)==' constraints.txt))
ONLY_FROM_PIP := apsw av mcap rosbags zstandard

export PYTEST_DISABLE_PLUGIN_AUTOLOAD = 1
TWO_AT_ONCE := -p xdist.plugin -n 2 --dist loadgroup --no-loadscope-reorder

.PHONY: demo test test-humble-versions test-kilted test-arm

demo: $(RUN)/ready
	$(RUN)/bin/k2dnmf demo

test: $(LINT)/ready $(RUN)/ready
	$(LINT)/bin/ruff check .
	$(LINT)/bin/ruff format --check .
	PYTHONPATH= $(LINT)/bin/mypy
	$(RUN)/bin/python -m pytest $(TWO_AT_ONCE) $(ARGS)

.venv/ready: EXTRAS = ros,test
.venv-lint/ready: EXTRAS = test
.venv/ready .venv-lint/ready: setup.py constraints.txt
	$(PYTHON) -m venv $(@D)
	PYTHONPATH= $(@D)/bin/pip install -q -c constraints.txt -e '.[$(EXTRAS)]'
	touch $@

# A sourced ROS 2 was built against the system's numpy and OpenCV, so those must stay.
.venv-on-$(SOURCED_ROS)/ready: setup.py constraints.txt
	$(PYTHON) -m venv --system-site-packages $(@D)
	$(@D)/bin/pip install -q --no-deps -e .
	$(@D)/bin/pip install -q numpy==$$($(PYTHON) -c 'import numpy; print(numpy.__version__)') \
		flask jinja2 matplotlib pillow pyyaml scipy \
		$(call pinned,$(ONLY_FROM_PIP) hypothesis pytest pytest-xdist threadpoolctl tqdm)
	touch $@

# The other platforms must see nothing of a sourced ROS 2.
test-humble-versions test-kilted test-arm: export PYTHONPATH = $(CURDIR)
test-humble-versions test-kilted test-arm: export LD_LIBRARY_PATH =
test-humble-versions test-kilted test-arm: export AMENT_PREFIX_PATH =
test-humble-versions test-kilted test-arm: export ROS_DISTRO =

# The tests that need no ROS, on Python 3.10 with the libraries and the pytest of Ubuntu 22.04.
test-humble-versions: .venv-oldest/ready
	.venv-oldest/bin/python -m pytest $(ARGS)

.venv-oldest/ready: PYTHON = python3.10
.venv-oldest/ready: setup.py
	test -x $(@D)/bin/python || $(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install -q numpy==1.21.5 scipy==1.8.0 opencv-python-headless==4.5.4.60 \
		pillow==9.0.1 matplotlib==3.5.1 pyparsing==2.4.7 jinja2==3.0.3 tqdm==4.57.0 \
		pytest==6.2.5 hypothesis==6.36.0 threadpoolctl -e .
	touch $@

# All the tests, on Kilted's rclpy and Fast DDS from wheels.
test-kilted: .venv-kilted/ready
	.venv-kilted/bin/python -m pytest $(TWO_AT_ONCE) $(ARGS)

.venv-kilted/ready: setup.py constraints.txt
	$(PYTHON) -m venv $(@D)
	grep -v '^ros-' constraints.txt > $(@D)/constraints.txt
	$(@D)/bin/pip install -q -c $(@D)/constraints.txt -e '.[test]' cv-bridge \
		'ros-rclpy[fastrtps]==9.1.2' $(patsubst %,ros-%-msgs==5.5.1,diagnostic geometry sensor)
	touch $@

# The tests that need no ROS, on Debian 12's arm64 packages.
# It takes mmdebstrap, qemu-user-static and debian-archive-keyring from apt.
test-arm: .venv-arm/ready
	.venv-arm/bin/python -m pytest $(ARGS)

ARM_ROOT = $(CURDIR)/.venv-arm/root
ARM_LIBRARIES = $(ARM_ROOT)/usr/lib/aarch64-linux-gnu
ARM_PACKAGES = flask hypothesis jinja2 matplotlib numpy opencv pil pytest scipy threadpoolctl \
	tqdm yaml

.venv-arm/unpacked:
	rm -rf $(@D) && mkdir -p $(@D)/bin
	mmdebstrap --quiet --variant=extract --arch=arm64 --include=libopenblas0-pthread \
		$(ARM_PACKAGES:%=--include=python3-%) bookworm $(@D)/root
	touch $@

# Python is a script that calls qemu, so tests can start more Pythons with no help from the kernel.
# No package's own installer has run, so OpenBLAS and matplotlib's settings are named here.
.venv-arm/ready: .venv-arm/unpacked constraints.txt
	$(PYTHON) -m pip install -q --upgrade --no-deps --only-binary :all: --python-version 3.11 \
		--platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 \
		--target $(ARM_ROOT)/usr/local/lib/python3.11/dist-packages \
		$(call pinned,$(ONLY_FROM_PIP) backports.zstd lz4 ruamel.yaml typing_extensions)
	printf '%s\n' '#!/bin/sh' 'export PYTHONHOME="$(ARM_ROOT)/usr" PYTHONNOUSERSITE=1' \
		'exec qemu-aarch64-static -L "$(ARM_ROOT)" -0 "$$0" \' \
		'-E LD_LIBRARY_PATH="$(ARM_LIBRARIES)/openblas-pthread" \' \
		'"$(ARM_ROOT)/usr/bin/python3" "$$@"' > $(@D)/bin/python
	chmod +x $(@D)/bin/python
	touch $@
