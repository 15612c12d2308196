import numpy as np
import pytest

import surefoot as sf
from surefoot._demo.course import HALF_WIDTH, Role, course_mesh, course_pieces
from surefoot._demo.walk import Walk
from surefoot._survey.measures import measure
from surefoot._survey.places import standing_places


def sheet(half, height, faces_up=True, x=0.0):
    """The six corners of a level square's two triangles."""
    square = np.array([(-1, 0, -1), (-1, 0, 1), (1, 0, 1), (1, 0, -1)]) * half + (x, height, 0)
    return square[[0, 1, 2, 0, 2, 3] if faces_up else [0, 2, 1, 0, 3, 2]]


def mesh_of(*sheets):
    corners = np.concatenate(sheets)
    return sf.Mesh(corners, np.arange(len(corners)).reshape(-1, 3))


def places_on(level):
    with sf.CollisionManager() as manager:
        manager.add(sf.CollisionComponent(level))
        places = standing_places(manager, level, 500, np.random.default_rng(0))
        assert len(manager.overlap_many(sf.Capsule(0.3, 1.8), places)) == 0
    return places


def test_walkable_area_leaves_out_walls_and_triangles_with_no_area():
    measures = measure(mesh_of(sheet(2, 0), [(0, 0, 0), (0, 3, 0), (1, 0, 0)], np.zeros((3, 3))))
    assert measures.walkable_area == pytest.approx(16)
    assert measures.size == (4, 3, 4)


def test_places_are_spread_by_area():
    places = places_on(mesh_of(sheet(10, 0, x=-30), sheet(20, 0, x=30)))
    assert (places[:, 0] > 0).mean() == pytest.approx(0.8, abs=0.07)


def test_nobody_starts_on_a_roof():
    assert places_on(mesh_of(sheet(5, 0), sheet(5, 3, faces_up=False), sheet(5, 3.2)))[:, 1].max() < 1


def test_a_floor_that_is_wound_downwards_serves_when_there_is_no_other():
    assert places_on(mesh_of(sheet(5, 0, faces_up=False)))[:, 1] == pytest.approx(0.91)


def test_nobody_starts_far_out_on_a_ground_plane():
    town = [sheet(1, 0.1, x=x) for x in np.linspace(-20, 20, 200)]
    assert np.abs(places_on(mesh_of(sheet(1000, 0), *town))).max() < 50


def test_nobody_starts_on_the_boundary_wall_of_the_course():
    assert np.abs(places_on(course_mesh())).max() < HALF_WIDTH


def test_the_pieces_of_the_course_have_their_own_names_and_face_outwards():
    pieces = course_pieces()
    assert len({piece.name for piece in pieces}) == len(pieces)
    assert {piece.role for piece in pieces} == set(Role) - {Role.WATER}  # only `play` has a harbour
    for piece in pieces:
        measures = measure(piece.mesh)
        outwards = measures.corners[:, 0] - piece.mesh.vertices.mean(axis=0)
        assert ((outwards * measures.normals).sum(axis=1) > 0).all(), piece.name


@pytest.mark.parametrize(
    "piece", [p for p in course_pieces() if p.role in (Role.CLIMBABLE, Role.BLOCKING)], ids=lambda p: p.name
)
def test_a_piece_is_climbed_only_if_its_role_says_so(piece):
    low, high = piece.mesh.vertices.min(axis=0), piece.mesh.vertices.max(axis=0)
    with sf.CollisionManager() as manager:
        manager.add(sf.CollisionComponent(course_mesh()))
        player = manager.add(sf.CharacterController(position=((low[0] + high[0]) / 2, 0.92, high[2] + 1)))
        highest = 0.0
        for _ in range(120):
            player.move((0, 0, -4), 1 / 60)
            highest = max(highest, player.foot_position.y)
            if player.position.z < low[2] - 0.5:
                break
    assert (highest > high[1] - 0.01) == (piece.role is Role.CLIMBABLE)


def test_a_walk_measures_the_deepest_of_its_characters():
    with sf.CollisionManager() as stage, sf.CollisionManager() as gauge:
        walk = Walk(stage, gauge, mesh_of(sheet(5, 0)), count=1, speed=0, seed=0)
        assert walk.depth_at(np.array([(0, 2, 0), (1, 0.8, 0), (2, 0.85, 0)])) == pytest.approx(0.1)
