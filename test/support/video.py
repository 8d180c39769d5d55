"""Tiny real videos and video bags, with the faults that recorders put in them."""

from fractions import Fraction

import numpy as np
import pytest

av = pytest.importorskip("av")

from mcap.writer import CompressionType
from mcap.writer import Writer as McapWriter
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from support.recordings import START, bag_writer, read_all

_QUIET = {"libx265": "log-level=none:pools=none:", "libx264": ""}
_BITS, _BAR = 10, 16
_HEADER = "std_msgs/Header header\n"
VIDEO_TYPES = {
    "foxglove_msgs/msg/CompressedVideo": "builtin_interfaces/Time timestamp\nstring frame_id\n"
    "uint8[] data\nstring format",
    "ffmpeg_image_transport_msgs/msg/FFMPEGPacket": f"{_HEADER}int32 width\nint32 height\n"
    "string encoding\nuint64 pts\nuint8 flags\nbool is_bigendian\nuint8[] data",
    "h264_msgs/msg/Packet": f"{_HEADER}int64 seq\nuint8[] data",
    "sensor_msgs/msg/CompressedImage": f"{_HEADER}string format\nuint8[] data",
}
FOXGLOVE, FFMPEG, ORCA, COMPRESSED = VIDEO_TYPES


def barcodes(count):
    """Frames whose number survives any codec."""
    bits = np.arange(count)[:, None] >> np.arange(_BITS) & 1
    rows = np.repeat(40 + 160 * bits, _BAR, axis=1).astype(np.uint8)
    return [np.ascontiguousarray(np.broadcast_to(r[None, :, None], (48, len(r), 3))) for r in rows]


def number_of(pixels):
    return int((pixels[24, _BAR // 2 :: _BAR, 1] > 120) @ (1 << np.arange(_BITS)))


def read_barcodes(path):
    """Return each frame's time and number, and the warnings."""
    frames, notes = read_all(path)
    return [time for time, _ in frames], [number_of(each) for _, each in frames], " ".join(notes)


def _encode(encoder, codec, frames, fps, parameters):
    encoder.height, encoder.width = frames[0].shape[:2]
    encoder.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
    encoder.time_base, encoder.framerate = Fraction(1, fps), Fraction(fps)
    encoder.gop_size, encoder.thread_count = 20, 1
    if codec in _QUIET:
        parameters = f"{_QUIET[codec]}scenecut=0:b-adapt=0:{parameters or 'bframes=0'}"
        encoder.options = {f"{codec[3:]}-params": parameters, "preset": "superfast"}
    packets = []
    for index, pixels in enumerate(frames):
        frame = av.VideoFrame.from_ndarray(pixels, "bgr24")
        frame.pts = index
        packets += encoder.encode(frame)
    return packets + encoder.encode(None)


def write_movie(path, frames, codec="libx264", fps=20, parameters="", milliseconds=None, **options):
    """`milliseconds` gives each frame's time."""
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, fps)
        stream.height, stream.width = frames[0].shape[:2]
        packets = _encode(stream.codec_context, codec, frames, fps, parameters)
        for packet in packets:
            packet.stream = stream
            if milliseconds:
                packet.pts = packet.dts = milliseconds(packet.pts)
                packet.time_base, packet.duration = Fraction(1, 1000), 0
            container.mux(packet)
    return path


def encoded(frames, codec="libx264", fps=20, parameters=""):
    """Return the number and the bytes of each picture, in the order of decoding."""
    packets = _encode(av.CodecContext.create(codec, "w"), codec, frames, fps, parameters)
    return [(packet.pts, bytes(packet)) for packet in packets]


def _serialised(kind, definition, is_ros1, messages):
    standard = get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE).fielddefs
    store = get_typestore(Stores.EMPTY)
    store.register({"std_msgs/msg/Header": standard["std_msgs/msg/Header"]})
    store.register(get_types_from_msg(definition, kind))
    contents = []
    for _, stamp, data in messages:
        when = store.types["builtin_interfaces/msg/Time"](*divmod(stamp, 10**9))
        header = store.types["std_msgs/msg/Header"](*[0] * is_ros1, when, "bow")
        known = {"header": header, "timestamp": when, "data": np.frombuffer(data, np.uint8)}
        fields = {
            name: known.get(name, "" if type_name == "string" else 0)
            for type_name, name in map(str.split, definition.splitlines())
        }
        serialise = store.serialize_ros1 if is_ros1 else store.serialize_cdr
        contents.append(bytes(serialise(store.types[kind](**fields), kind)))
    return store, contents


def as_messages(pictures, fps=20):
    """Give pictures a bag time by their arrival, and the stamp of when they were taken."""
    return [
        (START + index * 10**9 // fps, START + number * 10**9 // fps, data)
        for index, (number, data) in enumerate(pictures)
    ]


def write_video_bag(path, messages, kind=FOXGLOVE, storage="mcap", definition=None):
    """`messages` holds bag time, stamp and bytes."""
    is_ros1 = storage == "ros1"
    store, contents = _serialised(kind, definition or VIDEO_TYPES[kind], is_ros1, messages)
    with bag_writer(path, storage) as writer:
        connection = writer.add_connection("/cam/h264", kind, typestore=store)
        for (time, _, _), content in zip(messages, contents, strict=True):
            writer.write(connection, time, content)
    return path


def write_blueos(path, messages, compression="ZSTD", **options):
    """One MCAP file with no profile, Foxglove's name for the type, and JSON beside the video."""
    _, contents = _serialised(FOXGLOVE, VIDEO_TYPES[FOXGLOVE], False, messages)
    with path.open("wb") as file:
        writer = McapWriter(file, 2000, CompressionType[compression], **options)
        writer.start()
        definition = VIDEO_TYPES[FOXGLOVE].encode()
        schema = writer.register_schema("foxglove.CompressedVideo", "ros2msg", definition)
        video = writer.register_channel("video/cam/stream", "cdr", schema)
        schema = writer.register_schema("mavlink", "jsonschema", b"{}")
        heartbeat = writer.register_channel("mavlink/1/1/HEARTBEAT", "json", schema)
        for (time, _, _), content in zip(messages, contents, strict=True):
            writer.add_message(video, time, content, time)
            writer.add_message(heartbeat, time, b"{}", time)
        writer.finish()
    return path
