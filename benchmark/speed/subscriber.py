"""The nodes that the detector is measured against. Run as a file: `benchmark` tunes on import."""

import sys
from contextlib import suppress
from typing import Any


def main() -> None:
    """Only receive, tuned like the detector; or, given an ONNX file, run it at 4 Hz, untuned."""
    network = sys.argv[1] if len(sys.argv) > 1 else ""
    if not network:
        from k2dnmf_ros.process import tune_process

        tune_process()
    import rclpy
    from sensor_msgs.msg import Image

    from k2dnmf_ros.nodes.executor import executor_for

    rclpy.init(args=[])
    node = rclpy.create_node("subscriber")
    node.create_subscription(Image, "image", _peer(network) if network else lambda _: None, 1)
    with suppress(KeyboardInterrupt):
        if network:
            rclpy.spin(node)
        else:
            executor = executor_for(node)
            while rclpy.ok():
                executor.spin_once(timeout_sec=0.2)


def _peer(network: str) -> Any:
    import itertools

    import cv2
    import onnxruntime
    from cv_bridge import CvBridge

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session, count = onnxruntime.InferenceSession(network, options), itertools.count()

    def on_frame(message: Any) -> None:
        if next(count) % 6 == 0:
            message.encoding = "8UC3"  # The same pixels, under a name that every cv_bridge knows.
            image = cv2.resize(CvBridge().imgmsg_to_cv2(message), (224, 224))[None]
            session.run(None, {"image": image})

    return on_frame


if __name__ == "__main__":
    main()
