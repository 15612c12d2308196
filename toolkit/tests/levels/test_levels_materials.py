"""The loaders give each face the name of its material."""

import pytest
from levels.level_files import (
    CORNERS,
    FACES,
    L_SHAPE,
    VERTEX_INPUT,
    Gltf,
    collada,
    obj,
    spaced,
    text_stl,
    write,
)

import surefoot as sf

ROOMS = (
    obj(L_SHAPE, [])
    + """mtllib missing.mtl
o hall
f 1 2 3
usemtl Material #25  # from 3ds Max
f 1 2 3 4 5 6
usemtl unused
  USEMTL wood
f 1 2 3
o door
f 1 2 3
usemtl iron
f 1 2 3
o hall
usemtl
f 1 2 3
"""
)


def names(mesh):
    return [mesh.materials[index] if index >= 0 else None for index in mesh.face_materials]


def test_usemtl_holds_through_polygons_and_objects_until_the_next(load):
    mesh = load("rooms.obj", ROOMS)
    assert names(mesh) == [None, *["Material #25"] * 4, "wood", None, "wood", "iron"]
    assert mesh.materials == ("Material #25", "wood", "iron")


def test_a_part_and_what_exclude_leaves_have_only_their_own_materials(load, tmp_path):
    door = sf.load_parts(write(tmp_path, "rooms.obj", ROOMS))["door"]
    for mesh in (door, load("rooms.obj", ROOMS, exclude="hall")):
        assert (mesh.materials, mesh.face_materials.tolist()) == (("wood", "iron"), [0, 1])


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.obj", obj()), ("a.stl", text_stl()), ("a.dae", collada()), ("a.glb", Gltf().glb())],
)
def test_a_file_without_materials_gives_none(load, name, content):
    mesh = load(name, content)
    assert (mesh.materials, mesh.face_materials) == ((), None)


def test_gltf_primitives_keep_their_materials_in_every_instance(load):
    file = Gltf()
    file.json["materials"] = [{"name": "moss"}, {}]
    file.json["meshes"][0]["primitives"] = [file.primitive | {"material": k} for k in (0, 1, None, 7)]
    instancing = {"attributes": {"TRANSLATION": file.accessor(CORNERS[:2])}}
    twice = {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": instancing}}
    file.nodes(twice, {"mesh": 0, "scale": [-1, 1, 1]}, roots=(0, 1))
    assert names(load("rocks.glb", file.glb())) == (["moss"] * 4 + ["material_1"] * 4 + [None] * 8) * 3


def test_each_collada_instance_binds_its_own_materials(load):
    def node(target):
        binding = f'<technique_common><instance_material symbol="top" target="#{target}"/></technique_common>'
        bound = f"<bind_material>{binding}</bind_material>"
        return f'<node><instance_geometry url="#shape">{bound}</instance_geometry></node>'

    primitives = "".join(
        f'<triangles count="1" {material}>{VERTEX_INPUT}<p>{spaced(face)}</p></triangles>'
        for material, face in zip(('material="top"', "", 'material="unbound"'), FACES, strict=False)
    )
    library = '<library_materials><material id="m1" name="snow"/><material id="m2"/></library_materials>'
    mesh = load("rocks.dae", collada(node("m1") + node("m2"), primitives, libraries=library))
    assert names(mesh) == ["snow", None, "unbound", "m2", None, "unbound"]
