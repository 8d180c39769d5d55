"""Reading from a given time gives what a whole pass gives, without reading what comes before."""

import zlib
from itertools import islice

import numpy as np
import pytest

from k2dnmf_ros.camera.picture import FULL_SIZE
from k2dnmf_ros.camera.sampler import Sampler
from k2dnmf_ros.progress import no_progress
from k2dnmf_ros.recordings.bags.bag import McapFile
from k2dnmf_ros.recordings.opening import open_recording
from k2dnmf_ros.recordings.reading import is_sample, read_through, samples_from
from support.frames import edited, raw
from support.recordings import START, write_bag, write_folder, write_timed_bag
from support.video import (
    as_messages,
    barcodes,
    encoded,
    write_blueos,
    write_movie,
    write_video_bag,
)

FRAMES = barcodes(160)
B_FRAMES, OPEN = "bframes=3", "bframes=3:open-gop=1"
JITTER = np.random.default_rng(0).integers(0, 30_000_000, 160)


def movie(name, *arguments, **options):
    return lambda path: write_movie(path.with_name(name), FRAMES, *arguments, **options)


def video_bag(codec, parameters, storage="mcap"):
    def write(path):
        messages = as_messages(encoded(FRAMES, codec, parameters=parameters))
        return write_video_bag(path, messages, storage=storage)

    return write


def parameters_only_once(path):
    pictures = encoded(FRAMES)
    bare = [(n, data[max(data.find(b"\0\0\1\x65"), 0) :]) for n, data in pictures[1:]]
    return write_video_bag(path, as_messages(pictures[:1] + bare))


def cut_off(path):
    path = write_blueos(path, as_messages(encoded(FRAMES)))
    path.write_bytes(path.read_bytes()[:-2000])
    return path


def joined(path):
    path.write_bytes(2 * write_movie(path.with_name("part.ts"), FRAMES[:80]).read_bytes())
    return path


def some_damaged(path):
    frames = [edited(raw(f), data=b"") if n % 10 == 0 else f for n, f in enumerate(FRAMES)]
    return write_bag(path, frames, fps=20)


def timed(times):
    return lambda path: write_timed_bag(path, list(zip(times.tolist(), FRAMES, strict=True)))


STEADY = START + np.arange(160) * 50_000_000
KINDS = {
    "folder": lambda path: write_folder(path, FRAMES[:32]),
    "MCAP": lambda path: write_bag(path, FRAMES, "mcap", 20, START + 123_456_789),
    "SQLite, no stamps": lambda path: write_bag(path, FRAMES, fps=20, stamp=lambda _: 0),
    "ROS 1": lambda path: write_bag(path, FRAMES, "ros1", 20),
    "damaged samples": some_damaged,
    "clock back": timed(STEADY + JITTER - 3 * 10**9 * (np.arange(160) > 70)),
    "4 fps with jitter": timed(START + np.arange(160) * 250_000_000 + 2 * JITTER - 30_000_000),
    "H.264 bag": video_bag("libx264", B_FRAMES, "sqlite3"),
    "H.264 bag, open groups": video_bag("libx264", OPEN),
    "H.265 bag, open groups": video_bag("libx265", OPEN),
    "parameters only once": parameters_only_once,
    "cut-off BlueOS": cut_off,
    "MP4": movie("run.mp4", parameters=OPEN),
    "Matroska": movie("run.mkv", "libx265", parameters=OPEN),
    "late Matroska": movie("run.mkv", milliseconds=lambda n: 68672 + 50 * n),
    "browser's WebM": movie("run.webm", "libvpx", milliseconds=lambda n: n * 5 // 8 * 80, live="1"),
    "AVI": movie("run.avi", parameters=B_FRAMES),
    "raw H.264": movie("run.h264", parameters=B_FRAMES),
    "raw H.265": movie("run.hevc", "libx265", parameters=OPEN),
    "MPEG-TS": movie("run.ts", parameters=B_FRAMES),
    "joined MPEG-TS": joined,
}


def seen(frame, picture=None):
    pixels = (picture or frame.decode(FULL_SIZE)).pixels
    return frame.time, frame.stamp, frame.received, zlib.crc32(pixels.tobytes())


@pytest.mark.parametrize("kind", KINDS)
def test_a_jump_finds_the_samples_of_a_whole_pass(tmp_path, kind):
    path, sampler = KINDS[kind](tmp_path / "run"), Sampler(4)
    with open_recording(path) as recording:

        def use(frame):
            return frame.decode(FULL_SIZE) if is_sample(recording, sampler, frame) else None

        whole = [seen(*pair) for pair in read_through(recording, use, sampler, no_progress, [])]
        times = [frame.time for frame in recording.frames()]
        assert len(whole) >= 25
        assert times[-1] <= recording.duration <= times[-1] + 0.3
    with open_recording(path) as recording:
        for start in (6.01, 2.0, 0.0, 7.3, 0.4, 4.95, 3.02, 99.0, 5.0, whole[-1][0]):
            found = [
                seen(*pair) for pair in islice(samples_from(recording, start, 4, FULL_SIZE), 6)
            ]
            assert found == [each for each in whole if each[0] >= start][:6], start
            first = [frame.time for frame in islice(recording.frames(start), 30)]
            assert first == [time for time in times if time >= start][:30], start


@pytest.mark.parametrize("kind", ["H.265 bag, open groups", "MP4", "raw H.264", "browser's WebM"])
def test_a_jump_decodes_only_from_a_keyframe_nearby(tmp_path, kind, monkeypatch):
    from k2dnmf_ros.recordings.video.decoder import Decoder

    decoded, frame = [], Decoder._frame
    monkeypatch.setattr(Decoder, "_frame", lambda *each: decoded.append(1) or frame(*each))
    with open_recording(KINDS[kind](tmp_path / "run")) as recording:
        assert 7.5 <= next(samples_from(recording, 7.5, 4, FULL_SIZE))[0].time < 7.75
    assert len(decoded) <= 60


@pytest.mark.parametrize("cut", [0, 2000], ids=["whole", "cut off"])
def test_opening_an_mcap_file_unpacks_hardly_a_chunk(tmp_path, monkeypatch, cut):
    path = write_blueos(tmp_path / "dive.mcap", as_messages(encoded(FRAMES) * 4))
    path.write_bytes(path.read_bytes()[: -cut or None])
    chunks, unpack = set(), McapFile._unpacked
    monkeypatch.setattr(McapFile, "_unpacked", lambda *each: chunks.add(each[1]) or unpack(*each))
    with open_recording(path) as recording:
        assert recording.frame_count > 600
        assert len(chunks) <= 3
        list(recording.frames())
        assert len(chunks) > 30
