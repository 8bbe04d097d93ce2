import numpy as np

from jetpy.bake.bvh import MAX_DEPTH, NO_HIT, build_tree, nearest_hit


def test_the_nearest_hit_is_the_one_found_by_solving_for_every_triangle():
    random = np.random.default_rng(1)
    corners = random.uniform(-1, 1, (300, 1, 3)) + random.uniform(-0.2, 0.2, (300, 3, 3))
    tree, stack = build_tree(corners), np.empty(MAX_DEPTH + 2, np.int32)
    hits = 0
    for origin, direction in random.uniform(-1, 1, (300, 2, 3)):
        a, b, c = corners.transpose(1, 0, 2)
        system = np.stack([b - a, c - a, np.broadcast_to(-direction, a.shape)], axis=2)
        u, v, distance = np.linalg.solve(system, (origin - a)[..., None])[..., 0].T
        distance[(u < 0) | (v < 0) | (u + v > 1) | (distance < 0)] = np.inf
        found, *where, front = nearest_hit(tree, stack, tuple(origin), tuple(direction), 0.0, np.inf)
        if np.isinf(distance).all():
            assert found == NO_HIT
            continue
        hits += 1
        assert found == distance.argmin()
        assert np.allclose(where, (distance[found], u[found], v[found]))
        assert front == (np.cross(b - a, c - a)[found] @ direction < 0)
    assert 50 < hits < 250
