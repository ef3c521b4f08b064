"""`low-rank` on two-mode networks."""

import numpy as np
import pytest
from scipy.sparse import csr_array

import netcd
from netcd.errors import UndefinedError
from netcd.linalg.als import ALS
from netcd.links import low_rank
from netcd.links._two_mode import starting_side


@pytest.fixture
def tastes(file):
    """Even users give even films 5 and odd films 1, and odd users the reverse. Half are unrated."""
    seen = np.argwhere(np.random.default_rng(0).random((60, 40)) < 0.5)
    rows = [f"{user},{film},{1 if (user + film) % 2 else 5}" for user, film in seen]
    path = file("\n".join(["user,film,stars", *rows]))
    return lambda **options: netcd.read(path, source_label="User", target_label="Film", **options)


def parities(frame):
    source, target = (frame[end].str.split(":").list.last().cast(int) for end in frame.columns[:2])
    return ((source + target) % 2).to_numpy()


@pytest.mark.parametrize("absent_weight", [0, 0.2])
def test_the_factors_leave_the_weighted_error_no_slope(absent_weight):
    random = np.random.default_rng(1)
    seen = random.random((30, 20)) < 0.3
    values = random.uniform(1, 5, seen.shape) * seen
    alternation = ALS(absent_weight, 2.0)
    factors = alternation.fit(csr_array(values), 3, 600, 0)
    left, right = factors.left, factors.right
    errors = np.where(seen, 1, absent_weight) * (values - left @ right.T)
    np.testing.assert_allclose(errors @ right, 2 * left, atol=1e-9)
    np.testing.assert_allclose(errors.T @ left, 2 * right, atol=1e-3)
    common = alternation.common(right)
    shares = alternation.shares(common, right[seen[0]], values[0, seen[0]], right[7])
    assert shares.sum() == pytest.approx(left[0] @ right[7])


def test_missing_ratings_are_predicted_and_not_taken_as_zeros(tastes):
    frame = low_rank(
        tastes(weight="stars"), absent="missing", regularization=0.1, per_node=40
    ).to_frame()
    assert np.abs(frame["score"].to_numpy() - (5 - 4 * parities(frame))).mean() < 0.25


def test_by_default_users_get_films_of_their_taste_for_a_reason(tastes):
    frame = low_rank(tastes(weight="stars"), rank=2, per_node=3, explain=True).to_frame()
    assert frame.height == 180
    assert not parities(frame).any()
    network = tastes()
    for user, text in frame.select("source", "explanation").rows():
        films = network.find(text.removeprefix("because of ").split("; "))
        assert network.adjacency[network.find(user)].toarray()[0, films].all()
        assert all(int(network.ids[int(film)][5:]) % 2 == int(user[5:]) % 2 for film in films)


def test_absent_zeros_give_the_svd_of_the_rectangular_matrix(tastes):
    network = tastes(weight="stars")
    users = starting_side(network)
    left, values, right = np.linalg.svd(network.adjacency.toarray()[users][:, ~users])
    rows = low_rank.scorer(network, rank=3, absent="zero").rows(np.flatnonzero(users))
    np.testing.assert_allclose(rows[:, ~users], left[:, :3] * values[:3] @ right[:3], atol=1e-7)
    assert not rows[:, users].any()


def test_ratings_cannot_be_predicted_without_any(tastes):
    with pytest.raises(UndefinedError, match="only weights are left"):
        low_rank(tastes(), absent="missing")


def test_a_side_may_have_several_labels(fixtures):
    network = netcd.read(fixtures / "films" / "mapping.toml")
    assert set(network.ids.filter(~starting_side(network))) == {f"Film:{i}" for i in range(1, 9)}


@pytest.fixture
def movielens(shared):
    path = shared / "data" / "movielens-small" / "ratings.csv.gz"
    return lambda **options: netcd.read(path, source_label="User", target_label="Film", **options)


def test_factors_are_the_same_on_any_number_of_threads(movielens):
    network, frames = movielens(weight="rating"), []
    for threads in (1, 3):
        with netcd.running(threads=threads):
            frames.append(low_rank(network, rank=4, for_=["User:1", "User:600"]).to_frame())
    assert frames[0].equals(frames[1])


@pytest.mark.parametrize("weight", [None, "rating"])
@pytest.mark.large
def test_low_rank_beats_popularity_on_movielens(movielens, weight):
    found = netcd.links.evaluate(
        movielens(weight=weight), methods="low-rank", repeats=1, samples=200
    )
    ndcg = found.summary["ndcg"]
    assert ndcg["low-rank"] > 1.3 * ndcg["popularity"]
