"""The fast factorisation against the literal one, and the properties that it must keep."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from k2dnmf_ros.factorisation.bases import (
    ONE_ROW,
    Bases,
    Landmarks,
    column_basis,
    reduced_set,
    row_moments,
)
from k2dnmf_ros.factorisation.clustering import cluster, cluster_start
from k2dnmf_ros.factorisation.kernel import Kernel
from k2dnmf_ros.factorisation.update import factorise, normalise, objective, orthogonality_error
from k2dnmf_ros.rows import unit_rows


def literal_rule(E, G, K, iterations):
    E = E / np.sqrt(np.linalg.norm(E.T @ K @ E, 2))
    split = lambda X: ((abs(X) + X) / 2, (abs(X) - X) / 2)  # noqa: E731
    (Gp, Gm), (Kp, Km) = split(G), split(K)
    for _ in range(iterations):
        Wp, Wm = split(E.T @ G @ E)
        E = E * np.sqrt((Gp @ E + Kp @ E @ Wm + Km @ E @ Wp) / (Gm @ E + Kp @ E @ Wp + Km @ E @ Wm))
    return E


def literal_k2dnmf(frames, new_frame, E, R, centred, iterations):
    """The paper's N x N version, on m x n frames side by side."""
    A = np.hstack(frames)
    (m, N), n = A.shape, new_frame.shape[1]
    K, k = (1 + A.T @ A / m) ** 2, (1 + A.T @ new_frame / m) ** 2
    if centred:
        ones, new_ones = np.full((N, N), 1 / N), np.full((N, n), 1 / N)
        k = k - ones @ k - K @ new_ones + ones @ K @ new_ones
        K = K - ones @ K - K @ ones + ones @ K @ ones
        K, k = K / (np.trace(K) / N), k / (np.trace(K) / N)
    E = literal_rule(E, K @ K, K, iterations)
    B = np.hstack([H.T for H in np.hsplit(E.T @ K, len(frames))])
    R = literal_rule(R, B @ B.T, np.eye(n), iterations)
    return E, R, E.T @ k @ R


@pytest.mark.parametrize("centred", [False, True])
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-8), (np.float32, 2e-3)])
def test_with_every_column_a_landmark_it_equals_the_literal_version(centred, dtype, tolerance):
    rng = np.random.default_rng(0)
    *frames, new_frame = rng.random((7, 10, 9))
    E0, R0 = rng.random((54, 5)), rng.random((9, 3))
    expected = literal_k2dnmf(frames, new_frame, E0, R0, centred, 20)

    columns = [frame.T.astype(dtype) for frame in frames]
    landmarks = Landmarks.of(np.vstack(columns), Kernel(1.0, 0.1, 2), centred=centred)
    E = column_basis(landmarks, iter(columns), E0.astype(dtype), 20)
    R = factorise(R0.astype(dtype), row_moments(landmarks, E, iter(columns)), None, 20)
    Y = Bases(landmarks, E, ONE_ROW, R).features(new_frame.T.astype(dtype)[None])
    for ours, literal in zip((E, R, Y), expected, strict=True):
        assert ours.dtype == dtype
        np.testing.assert_allclose(ours, literal, atol=tolerance * abs(literal).max())


def test_pooling_blocks_by_the_two_factors_equals_the_dense_product():
    rng = np.random.default_rng(1)
    blocks, Z, E = rng.random((3, 35, 6)), rng.random((20, 6)), rng.random((20, 8))
    bases = Bases(Landmarks(Z, Kernel(0.5, 0.1, 16), None), E, *map(rng.random, [(5, 2), (7, 3)]))
    k = ((0.5 + 0.1 * blocks @ Z.T) ** 16).max(axis=0).T
    np.testing.assert_allclose(bases.features(blocks), E.T @ k @ bases.R)


def test_one_landmark_stands_in_for_each_part():
    rng = np.random.default_rng(1)
    A = unit_rows(np.eye(6).repeat(100, axis=0) + rng.normal(0, 0.05, (600, 6))).astype("f4")
    landmarks = Landmarks.of(A[::25], Kernel(0.5, 0.5, 16), centred=False)
    E = column_basis(landmarks, [A], np.eye(6, dtype="f4").repeat(4, axis=0) + 0.2, 60)
    whole, reduced = (
        Bases(*each, ONE_ROW, np.eye(600, dtype="f4")).features(A[None])
        for each in ((landmarks, E), reduced_set(landmarks, E))
    )
    assert reduced.shape == (6, 600)
    np.testing.assert_allclose(reduced, whole, atol=0.08)


def test_a_cluster_lies_at_its_weighted_mean():
    X, weights = np.array([[0.0], [1], [100], [104]]), np.array([3.0, 1, 1, 3])
    centres, _ = cluster(X, 2, np.random.default_rng(0), weights=weights)
    assert sorted(centres.ravel()) == [0.25, 103]


@given(seed=st.integers(0, 10**6), centred=st.booleans(), rank=st.integers(1, 8))
def test_factors_stay_nonnegative_and_the_objective_improves(seed, centred, rank):
    rng = np.random.default_rng(seed)
    A = rng.random((80, 6), np.float32)
    landmarks = Landmarks.of(A[:20], Kernel(1.0, 1 / 6, 2), centred=centred)
    start, k = cluster_start(A[:20], rank, rng), landmarks.k(A)
    E = column_basis(landmarks, [A], start, 40)
    G, K = (k.T @ k).astype(float), landmarks.K.astype(float)
    assert E.min() >= 0
    assert objective(E, G, K) < objective(normalise(start, K), G, K)


def test_a_planted_basis_is_found():
    rng = np.random.default_rng(2)
    planted = np.kron(np.eye(3), np.full((4, 1), 0.5))
    B = planted @ rng.exponential(size=(3, 400))
    R = factorise(rng.random((12, 3)), B @ B.T, None, 1500)
    assert (planted.T @ R).max(axis=1) == pytest.approx(1, abs=0.02)
    assert orthogonality_error(R, None) < 0.05


@pytest.mark.parametrize("centred", [False, True])
@pytest.mark.parametrize("level", [0, 0.5])
def test_flat_frames_give_no_nan(centred, level):
    A, rng = np.full((12, 5), level, np.float32), np.random.default_rng(0)
    landmarks = Landmarks.of(cluster(A, 6, rng)[0], Kernel(1.0, 0.2, 2), centred=centred)
    E = column_basis(landmarks, [A], cluster_start(landmarks.Z, 3, rng), 30)
    R = factorise(np.ones((12, 2), np.float32), row_moments(landmarks, E, [A]), None, 30)
    assert np.isfinite(Bases(landmarks, E, ONE_ROW, R).features(A[None])).all()
