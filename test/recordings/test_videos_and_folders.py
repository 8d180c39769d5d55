import pytest

from k2dnmf_ros.errors import RecordingError
from k2dnmf_ros.recordings.opening import open_recording
from support.frames import scenes
from support.recordings import numbered, read_all, read_numbers, write_folder, write_video


def test_a_folder_is_read_in_number_order_without_its_clutter(tmp_path):
    folder = write_folder(tmp_path / "frames", numbered(12))
    (folder / "._3.png").write_bytes(b"resource fork")
    (folder / "notes.txt").write_text("sunny")
    (folder / "5.png").rename(folder / "5.PNG")
    assert read_numbers(folder) == (list(range(12)), "")
    (folder / "7.png").write_bytes(b"")
    assert "7.png" in read_numbers(folder)[1]


def test_what_a_folder_holds_besides_its_images_is_named(tmp_path):
    folder = write_folder(tmp_path / "frames", numbered(2))
    write_folder(folder / "day 2", numbered(1))
    (folder / "IMG_1.HEIC").touch()
    assert "left out day 2/, IMG_1.HEIC" in read_numbers(folder)[1]
    with pytest.raises(RecordingError, match="only frames/"):
        read_all(tmp_path)


def test_webp_files_move_no_other_image_and_frames_know_their_names(tmp_path):
    folder = write_folder(tmp_path / "frames", numbered(3))
    (folder / "1.png").rename(folder / "1.webp")
    with open_recording(folder) as recording:
        found = [(frame.time, frame.file_name) for frame in recording.frames()]
    assert found == [(0, "0.png"), (0.25, "2.png"), (0.5, "1.webp")]


def test_a_video_is_timed_by_its_frame_rate(tmp_path):
    frames, notes = read_all(write_video(tmp_path / "run.avi", scenes(True)[:10], fps=5))
    assert [time for time, _ in frames] == pytest.approx([index / 5 for index in range(10)])
    assert notes == []


def test_a_cut_video_states_its_loss(tmp_path):
    video = write_video(tmp_path / "run.avi", scenes(True), fps=4)
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    assert "of 48 frames" in read_all(video)[1][0]


@pytest.mark.parametrize("name", ["notes.txt", "run.mp4", "run.mcap", "run.db3"])
@pytest.mark.parametrize("content", [b"", b"the pool was cold\n" * 200], ids=["empty", "text"])
def test_other_files_are_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(RecordingError, match=name):
        read_all(tmp_path / name)


def test_an_empty_or_missing_folder_is_refused(tmp_path):
    with pytest.raises(RecordingError, match="no bag file and no images"):
        read_all(tmp_path)
    with pytest.raises(RecordingError, match="no such recording"):
        read_all(tmp_path / "gone")
