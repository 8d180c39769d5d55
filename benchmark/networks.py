"""The pretrained peers, which only the benchmarks depend on."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "k2dnmf-benchmark"
RESNET18 = CACHE / "resnet18.onnx"
_SIDE = 224
_MEAN = np.array([0.485, 0.456, 0.406], np.float32).reshape(3, 1, 1)
_SPREAD = np.array([0.229, 0.224, 0.225], np.float32).reshape(3, 1, 1)


def network_input(bgr: Array, interpolation: int) -> Array:
    """Resize and normalise a frame as both networks were trained: 1 x 3 x 224 x 224."""
    small = cv2.resize(bgr, (_SIDE, _SIDE), interpolation=interpolation)
    return (cv2.dnn.blobFromImage(small, 1 / 255, swapRB=True) - _MEAN) / _SPREAD


def resnet18(interpolation: int = cv2.INTER_AREA) -> Callable[[Array], Array]:
    """Return ResNet-18's pooled features, computed by ONNX Runtime on one thread."""
    import onnxruntime

    if not RESNET18.exists():
        _export_resnet18(RESNET18)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(RESNET18, options, providers=["CPUExecutionProvider"])
    return lambda bgr: session.run(None, {"image": network_input(bgr, interpolation)})[0][0]


def dinov2_small() -> Callable[[Array], Array]:
    """Return DINOv2-small's class token."""
    import torch
    from transformers import AutoModel

    network = AutoModel.from_pretrained("facebook/dinov2-small").eval()

    def embed(bgr: Array) -> Any:
        with torch.inference_mode():
            image = torch.from_numpy(network_input(bgr, cv2.INTER_AREA))
            return network(pixel_values=image).pooler_output[0].numpy().copy()

    return embed


def _export_resnet18(path: Path) -> None:
    import timm
    import torch

    network = timm.create_model("resnet18.a1_in1k", pretrained=True, num_classes=0).eval()
    path.parent.mkdir(parents=True, exist_ok=True)
    example = (torch.zeros(1, 3, _SIDE, _SIDE),)
    torch.onnx.export(network, example, path, input_names=["image"], dynamo=False)
