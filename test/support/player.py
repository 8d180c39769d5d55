"""A stand-in for `ros2 bag play`: it publishes one topic of a real bag, under its new name."""

import argparse
import time
from pathlib import Path

import rclpy
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore
from sensor_msgs.msg import Image


def play():
    parser = argparse.ArgumentParser()
    parser.add_argument("words", nargs=3)
    parser.add_argument("--remap")
    parser.add_argument("--rate", type=float)
    given, _ = parser.parse_known_args()
    topic, replayed = given.remap.split(":=")
    rclpy.init(args=[])
    node = rclpy.create_node("player")
    publisher = node.create_publisher(Image, replayed, 10)
    while not publisher.get_subscription_count():
        time.sleep(0.02)
    time.sleep(0.3)  # The subscriber finds the publisher a little later, and cannot be asked.
    store = get_typestore(Stores.ROS2_HUMBLE)
    with AnyReader([Path(given.words[2])], default_typestore=store) as bag:
        start = time.monotonic()
        for _, moment, data in bag.messages([c for c in bag.connections if c.topic == topic]):
            due = start + (moment - bag.start_time) / 1e9 / given.rate
            time.sleep(max(due - time.monotonic(), 0))
            publisher.publish(bytes(data))
    publisher.wait_for_all_acked()
