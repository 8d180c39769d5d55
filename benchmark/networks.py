"""The pretrained peers, which only the benchmarks depend on."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "k2dnmf-benchmark"
MOBILENET, RESNET, DINO = "MobileNetV3-small", "ResNet-18", "DINOv2-small"
NETWORKS = {
    MOBILENET: "mobilenetv3_small_100.lamb_in1k",
    RESNET: "resnet18.a1_in1k",
    DINO: "facebook/dinov2-small",
}
_SIDE = 224
_MEAN = np.array([0.485, 0.456, 0.406], np.float32).reshape(3, 1, 1)
_SPREAD = np.array([0.229, 0.224, 0.225], np.float32).reshape(3, 1, 1)
_BATCH = 8


def feature_maps(name: str, images: Sequence[Array]) -> Array:
    """Return each BGR image's last feature map: 7 x 7 x D, or for DINOv2 8 x 8 x D."""
    import torch

    torch.set_num_threads(1)
    network, maps = _pretrained(name), []
    # Without AVX-512, half precision is emulated, and far slower than single.
    in_half = name != MOBILENET and torch.backends.cpu.get_cpu_capability() == "AVX512"
    for first in range(0, len(images), _BATCH):
        batch = torch.from_numpy(np.concatenate(list(map(_input, images[first : first + _BATCH]))))
        with torch.inference_mode(), torch.autocast("cpu", enabled=in_half):
            if name == DINO:
                tokens = network(pixel_values=batch).last_hidden_state[:, 1:].float()
                maps.append(tokens.reshape(len(batch), 8, 2, 8, 2, -1).mean(dim=(2, 4)))
            else:
                maps.append(network.forward_features(batch).float().permute(0, 2, 3, 1))
    return np.concatenate([each.numpy() for each in maps])


def onnx_file(name: str) -> Path:
    """Export a convolutional network without its classifier, with the normalisation built in."""
    path = CACHE / f"{name}.onnx"
    if not path.exists():
        import torch

        class Backbone(torch.nn.Module):  # type: ignore[misc]
            def __init__(self) -> None:
                super().__init__()
                self.network = _pretrained(name)

            def forward(self, pixels: Any) -> Any:
                rgb = pixels.permute(0, 3, 1, 2).float() / 255
                mean, spread = torch.from_numpy(_MEAN), torch.from_numpy(_SPREAD)
                return self.network.forward_features((rgb - mean) / spread)

        path.parent.mkdir(parents=True, exist_ok=True)
        example = (torch.zeros(1, _SIDE, _SIDE, 3, dtype=torch.uint8),)
        torch.onnx.export(Backbone().eval(), example, path, input_names=["image"], dynamo=False)
    return path


def fastest(name: str) -> Callable[[Array], Array]:
    """Return a network in ONNX Runtime on one thread, behind a bilinear resize."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(onnx_file(name), options, ["CPUExecutionProvider"])
    return lambda image: session.run(None, {"image": cv2.resize(image, (_SIDE, _SIDE))[None]})[0]


def _input(bgr: Array) -> Array:
    """Resize and normalise a frame as the networks were trained: 1 x 3 x 224 x 224."""
    small = cv2.resize(bgr, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    return (cv2.dnn.blobFromImage(small, 1 / 255, swapRB=True) - _MEAN) / _SPREAD


@cache
def _pretrained(name: str) -> Any:
    if name == DINO:
        from transformers import AutoModel

        return AutoModel.from_pretrained(NETWORKS[name]).eval()
    import timm

    return timm.create_model(NETWORKS[name], pretrained=True, num_classes=0).eval()
