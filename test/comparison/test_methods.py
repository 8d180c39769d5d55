"""For each method, a property that defines it."""

import numpy as np
import pytest

from k2dnmf_ros.comparison.two_sided import bdpca, nmf_2d, rc2dpca
from k2dnmf_ros.comparison.vectorised import KERNEL, mknmf, pnmf, pnmf_factors, vectors
from k2dnmf_ros.factorisation.update import objective
from k2dnmf_ros.features.framing import Framing
from support.frames import dataset

GREY = Framing((80, 60), grey=True)
FRAMES = [GREY.recolour(frame) for frame in dataset(GREY, 16).frames]
PIXELS = np.array(FRAMES) / 255
CENTRED = PIXELS - PIXELS.mean(axis=0)


def rng():
    return np.random.default_rng(0)


def assert_principal(basis, rows):
    """The basis is the fewest leading singular vectors that hold 90% of the variance."""
    _, singular, directions = np.linalg.svd(rows.reshape(-1, len(basis)), full_matrices=False)
    held, count = np.cumsum(singular**2) / np.sum(singular**2), basis.shape[1]
    assert held[count - 2] < 0.9 <= held[count - 1]
    np.testing.assert_allclose(abs(directions[:count] @ basis), np.eye(count), atol=1e-3)


def test_bdpca_takes_both_bases_from_the_frames():
    method = bdpca(FRAMES, 0, rng())
    assert_principal(method.U, CENTRED.swapaxes(1, 2))
    assert_principal(method.V, CENTRED)


def test_rc2dpca_takes_its_second_basis_from_the_first_result():
    method = rc2dpca(FRAMES, 0, rng())
    assert_principal(method.V, CENTRED)
    assert_principal(method.U, (CENTRED @ method.V).swapaxes(1, 2))


def test_2dnmf_is_linear_and_nonnegative_and_learns_to_rebuild_frames():
    frames = [frame.repeat(4, 0).repeat(4, 1) // 2 for frame in FRAMES[:8]]
    start, method = nmf_2d(frames, 0, rng()), nmf_2d(frames, 100, rng())

    def error(m):
        rebuilt = m.U @ m.transform(frames[0]).reshape(200, 160) @ m.V.T
        return np.linalg.norm(rebuilt - frames[0] / 255)

    assert min(method.U.min(), method.V.min()) >= 0
    assert error(method) < 0.8 * error(start)
    total = method.transform(frames[0]) + method.transform(frames[1])
    np.testing.assert_allclose(method.transform(frames[0] + frames[1]), total, rtol=1e-4)


def test_pnmf_lowers_the_error_in_feature_space_with_nonnegative_images():
    X, errors = vectors(FRAMES), []
    for iterations in (1, 20, 300):
        Z, H = (factor.astype(float) for factor in pnmf_factors(X, 6, iterations, rng()))
        assert min(Z.min(), H.min()) >= 0
        own = np.trace(KERNEL(X.astype(float), X.astype(float)))
        errors.append(
            own - 2 * np.sum(H * KERNEL(X.astype(float), Z)) + np.sum(H.T @ H * KERNEL(Z, Z))
        )
    assert errors[0] > errors[1] > errors[2] > 0


def test_pnmf_features_are_coefficients_on_its_images():
    method = pnmf(FRAMES[::4], 30, rng())
    coefficients = KERNEL(method.Z, method.Z) @ method.W
    np.testing.assert_allclose(coefficients, np.eye(8), atol=1e-5)


def test_mknmf_needs_only_the_kernel_and_lowers_its_objective():
    start, method = mknmf(FRAMES, 0, rng()), mknmf(FRAMES, 100, rng())
    K = KERNEL(*[vectors(FRAMES).astype(float)] * 2)
    assert method.W.min() >= 0
    assert objective(method.W, K @ K, K) < objective(start.W, K @ K, K)
    # Shuffling every frame's pixels alike keeps K, and so must keep the features.
    order = rng().permutation(80 * 60)
    shuffled = [frame.ravel()[order].reshape(60, 80) for frame in FRAMES]
    features = mknmf(shuffled, 100, rng()).transform(shuffled[3])
    assert features == pytest.approx(method.transform(FRAMES[3]), rel=1e-2)
