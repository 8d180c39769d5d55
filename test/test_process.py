import pytest

from k2dnmf_ros.process import has_reference_blas


@pytest.mark.parametrize(
    ("library", "is_slow"),
    [
        ("/usr/lib/aarch64-linux-gnu/blas/libblas.so.3.12.0", True),
        ("/usr/lib/x86_64-linux-gnu/openblas-pthread/libblas.so.3", False),
    ],
)
def test_the_reference_blas_is_told_from_openblas(tmp_path, library, is_slow):
    (tmp_path / "maps").write_text(f"7f00-7f10 r-xp 00000000 08:01 42    {library}\n")
    assert has_reference_blas(tmp_path / "maps") == is_slow
    assert not has_reference_blas(tmp_path / "not Linux")
