"""Package metadata. It lives here because colcon cannot read it from pyproject.toml."""

from pathlib import Path

from setuptools import find_packages, setup

NAME = "k2dnmf_ros"

setup(
    name=NAME,
    version="0.1.0",
    description="Onboard underwater target detector for ROS 2, using kernel two-dimensional NMF",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={NAME: ["py.typed", "templates/*.html", "labelling/static/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/launch", sorted(map(str, Path("launch").glob("*.launch.py")))),
        (f"share/{NAME}/config", sorted(map(str, Path("config").glob("*.*")))),
    ],
    install_requires=[
        "apsw>=3.42",
        "av>=15.0",
        "flask>=2.0",
        "jinja2>=3.0",
        "matplotlib>=3.5",
        "mcap>=1.2",
        "numpy>=1.21",
        "opencv-python-headless>=4.5,<5",
        "pillow>=9.0",
        "pyyaml>=5.4",
        "rosbags>=0.11",
        "scipy>=1.8",
        "tqdm>=4.57",
        "zstandard>=0.20",
    ],
    extras_require={
        # Third-party builds of Jazzy for x86-64: for a laptop, never for the vehicle.
        "ros": [
            "cv-bridge",
            "numpy<2.3",  # This cv_bridge calls ndarray.tostring.
            "ros-diagnostic-msgs==5.3.6",
            "ros-geometry-msgs==5.3.6",
            "ros-rclpy[fastrtps]==7.1.6",
            "ros-sensor-msgs==5.3.6",
        ],
        "test": [
            "hypothesis",
            "mypy",
            "playwright",
            "pytest",
            "pytest-xdist",
            "ruff",
            "threadpoolctl",
            "types-pyyaml",
            "types-tqdm",
        ],
    },
    entry_points={
        "console_scripts": [
            "detector_node = k2dnmf_ros.nodes.main:detector",
            "trainer_node = k2dnmf_ros.nodes.main:trainer",
            "k2dnmf = k2dnmf_ros.cli.main:main",
        ]
    },
)
