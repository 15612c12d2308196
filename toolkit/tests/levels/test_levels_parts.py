import pytest
from levels.level_files import CORNERS, TETRAHEDRON, Gltf, obj, text_stl, triangles, write
from numpy.testing import assert_array_equal

from surefoot import InputError
from surefoot._levels import load_mesh, load_parts


def face_counts(path, **options):
    return {name: len(part.faces) for name, part in load_parts(path, **options).items()}


@pytest.fixture
def house(tmp_path):
    nodes = [
        {"name": "house", "mesh": 0, "children": [1, 2, 3]},
        {"name": "door", "mesh": 0, "translation": [1, 1, 1]},
        {"name": "door", "mesh": 0},
        {"name": "lamp [old]", "children": [4]},
        {"mesh": 0},
        {"name": "navmesh", "mesh": 0},
    ]
    return write(tmp_path, "a.glb", Gltf().nodes(*nodes, roots=[0, 5]).glb())


def test_parts_come_in_order_and_in_the_coordinates_of_the_level(house):
    parts = load_parts(house, scale=2)
    assert list(parts) == ["house", "door", "door#2", "lamp [old]", "navmesh"]
    assert_array_equal(parts["door"].vertices, 2 * (CORNERS + 1))


@pytest.mark.parametrize(
    ("exclude", "left"),
    [
        ("house", ["navmesh"]),
        (["door", "nav*"], ["house", "lamp [old]"]),
        ({"door#2", "lamp [old]"}, ["house", "door", "navmesh"]),
        (["* [old]", "d??r", "UCX_*"], ["house", "navmesh"]),
    ],
)
def test_parts_are_left_out_by_name_with_all_under_them(house, exclude, left):
    assert list(load_parts(house, exclude=exclude)) == left
    assert len(load_mesh(house, exclude=exclude).faces) == 4 * len(left)


@pytest.mark.parametrize("typed", ["navmsh", "NavMesh"])
def test_a_misspelt_name_is_an_error(house, typed):
    with pytest.raises(InputError, match="Did you mean 'navmesh'"):
        load_mesh(house, exclude=typed)


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ("F", {"yard": 1}),
        ("F|o door|F|o wall|F|o door|F", {"yard": 1, "door": 2, "wall": 1}),
        ("o all|g door|F|g wall|F|F|g unused", {"door": 1, "wall": 2}),
        ("o door|g wood|F|g iron|F|o wall|g wood|F", {"door": 2, "wall": 1}),
        ("g Box #2|F|g front door # opens|F", {"Box #2": 1, "front door": 1}),
    ],
)
def test_obj_parts_are_its_objects_or_else_its_groups(tmp_path, layout, expected):
    text = obj(faces=[]) + layout.replace("F", "f 1 2 3").replace("|", "\n")
    assert face_counts(write(tmp_path, "yard.obj", text)) == expected


def test_an_obj_group_is_left_out_of_every_object(tmp_path):
    text = obj(faces=[]) + "o a\nf 1 2 3\ng glass props\nf 1 2 4\no b\nf 2 3 4\ng glass\nf 1 3 4\n"
    assert face_counts(write(tmp_path, "a.obj", text), exclude="glass") == {"a": 1, "b": 1}


def test_each_stl_solid_is_a_part(tmp_path):
    parts = load_parts(
        write(tmp_path, "a.stl", text_stl("lid", TETRAHEDRON[:1]) + text_stl("pot", TETRAHEDRON[1:]))
    )
    assert_array_equal(triangles(parts["lid"]), TETRAHEDRON[:1])
    assert_array_equal(triangles(parts["pot"]), TETRAHEDRON[1:])
