import numpy as np
import pytest
from levels.level_files import CORNERS, TETRAHEDRON, binary_stl, ply, text_stl, triangles
from numpy.testing import assert_array_equal

FORMS = ["ascii", "binary_little_endian", "binary_big_endian"]
NOT_FINITE = np.where(CORNERS == 3.5, np.nan, CORNERS)


@pytest.mark.parametrize(
    "content",
    [
        binary_stl(),
        binary_stl(b"solid but binary"),
        binary_stl(b"\xff\xfe\x81"),
        binary_stl() + bytes(100),
        text_stl().upper(),
        text_stl("solid vertex endsolid"),
        text_stl().replace("endsolid", "end solid"),
        text_stl("a", TETRAHEDRON[:1]) + text_stl("a", TETRAHEDRON[1:]),
    ],
    ids=["binary", "solid", "odd title", "padded", "capitals", "keywords in name", "end solid", "two solids"],
)
def test_stl_is_read_in_both_forms(load, content):
    assert_array_equal(triangles(load("a.stl", content)), TETRAHEDRON)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (binary_stl(count=2**32 - 1), "cannot hold"),
        (binary_stl(count=3), "more data"),
        (binary_stl(facets=[]), "no triangles"),
        (binary_stl(facets=[NOT_FINITE[:3]]), "not finite"),
        (text_stl(facets=[NOT_FINITE[:3]]), "not finite"),
        (text_stl(facets=[CORNERS[:2], CORNERS]), "facet 1 has fewer than 3"),
        (text_stl() + "solid next\n", "truncated"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_bad_stl_is_refused(refusal, content, cause):
    assert cause in refusal("a.stl", content)


@pytest.mark.parametrize("form", FORMS)
def test_ply_is_read_in_every_form(load, form):
    assert_array_equal(triangles(load("a.ply", ply(form))), TETRAHEDRON)


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_the_line_end_of_a_binary_ply_header_does_not_shift_its_body(load, line_end):
    header, mark, body = ply(FORMS[1]).partition(b"end_header\n")
    content = (header + mark).replace(b"\n", line_end) + b"\n" + body[1:]
    assert_array_equal(triangles(load("a.ply", content)), TETRAHEDRON)


@pytest.mark.parametrize("form", FORMS)
def test_ply_edges_among_the_faces_are_passed_over(load, form):
    assert load("a.ply", ply(form, faces=[[0, 1], [0, 1, 2], []])).faces.tolist() == [[0, 1, 2]]


def test_ply_strips_restart_at_minus_one(load):
    content = ply(faces=[[0, 1, 2, 3, -1, 3, 1, 0]]).replace(b"element face", b"element tristrips")
    assert load("a.ply", content).faces.tolist() == [[0, 1, 2], [1, 3, 2], [3, 1, 0]]


def test_a_ply_property_name_may_have_spaces(load):
    assert_array_equal(triangles(load("a.ply", ply().replace(b"red", b"scan angle"))), TETRAHEDRON)


def test_a_nan_that_is_not_in_a_position_is_harmless(load):
    assert_array_equal(triangles(load("a.ply", ply().replace(b"\n9 ", b"\n-1.#IND "))), TETRAHEDRON)


@pytest.mark.parametrize("form", FORMS)
def test_bad_ply_is_refused(refusal, form):
    assert "out of range" in refusal("a.ply", ply(form, faces=[[0, 1, 4]]))
    assert "out of range" in refusal("a.ply", ply(form, faces=[[0, 1, -1]]))
    assert "not finite" in refusal("a.ply", ply(form, NOT_FINITE))
    assert "no triangles" in refusal("a.ply", ply(form, faces=[]))
    assert "cannot hold" in refusal("a.ply", ply(form).replace(b"vertex 4", b"vertex 4000000000000"))
    assert "cannot hold" in refusal("a.ply", ply(form).replace(b"face 4", b"face 4000000000000"))
    assert "more data" in refusal("a.ply", ply(form).replace(b"face 4", b"face 3"))
    assert "no property 'x'" in refusal("a.ply", ply(form).replace(b"float x", b"float u"))
    assert "line 6" in refusal("a.ply", ply(form).replace(b"float x", b"real x"))
