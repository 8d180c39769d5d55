# Installs, builds and tests as a vehicle does, in the official ROS 2 images.
name: ROS 2

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  colcon:
    name: ${{ matrix.distro }} on ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        distro: [humble, jazzy]
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: ros:${{ matrix.distro }}-ros-base
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      DEBIAN_FRONTEND: noninteractive
    steps:
      - uses: actions/checkout@v4
        with:
          path: src/k2dnmf_ros

      - name: Install the dependencies
        run: |
          apt-get update
          rosdep update --rosdistro "$ROS_DISTRO"
          rosdep install --from-paths src --ignore-src -y

      - name: Build
        run: |
          # shellcheck source=/dev/null
          source "/opt/ros/$ROS_DISTRO/setup.bash"
          colcon build --packages-select k2dnmf_ros

      - name: Test with apt's packages alone
        run: &test |
          source install/setup.bash
          colcon test --packages-select k2dnmf_ros --return-code-on-test-failure \
            --event-handlers console_direct+

      - name: Add the packages that read bags and videos
        env:
          PIP_BREAK_SYSTEM_PACKAGES: "1"
        run: |
          apt-get install -y python3-pip
          python3 -m pip install --user rosbags mcap av apsw zstandard \
            "numpy==$(python3 -c 'import numpy; print(numpy.__version__)')"

      - name: Test with them
        run: *test
