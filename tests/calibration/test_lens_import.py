"""Other programs' lens files."""

import json

import cv2
import numpy as np
import pytest

from tracker.calibration.lens_file import LensFile, load_lens
from tracker.errors import InputError
from tracker.geometry.lens import Lens

K, STANDARD, FISHEYE = (
    [440, 0, 326, 0, 441, 235.5, 0, 0, 1],
    [-0.2, 0.05, 1e-05, -0.002, 0],
    [0.1, 0.02, 0.003, 0],
)
ROS = "image_width: 640\nimage_height: 480\ncamera_name: opencv_fisheye\n"
ROS += f"camera_matrix:\n  rows: 3\n  data: {K}\n"
KALIBR = "cam{}:\n  camera_model: {}\n  intrinsics: [440, 441, 326, 235.5]\n  resolution: [640, 480]\n"
KALIBR += "  distortion_model: {}\n  distortion_coeffs: {}\n"
INI = "# oST version 5.0 parameters\n\n[image]\n\nwidth\n640\n\nheight\n480\n\n[narrow_stereo]\n\n"
INI += "camera matrix\n440 0 326\n0 441 235.5\n0 0 1\n\n"
INI += "distortion\n-0.2 0.05 1e-05 -0.002 0\n\nrectification\n1 0 0\n0 1 0\n0 0 1\n"


def stored(suffix, **nodes):
    storage = cv2.FileStorage(suffix, cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
    for key, value in nodes.items():
        storage.write(key, np.array([value], float) if isinstance(value, list) else value)
    return storage.releaseAndGetString()


SAMPLE = {"calibration_time": "Mon 12:00", "image_width": 640, "image_height": 480, "camera_matrix": K}
PHOTON = {
    "resolution": {"width": 640.0, "height": 480.0},
    "cameraIntrinsics": {"rows": 3, "cols": 3, "type": 6, "data": K},
    "distCoeffs": {"rows": 1, "cols": 8, "type": 6, "data": [*STANDARD, 0.1, 0.02, 0]},
    "observations": [],
    "calobjectSize": {"width": 7.0, "height": 7.0},
    "lensmodel": "LENSMODEL_OPENCV",
}
CALIBDB = {
    "camera": "Webcam (046d:0825)",
    "camera_matrix": [K[:3], K[3:6], K[6:]],
    "distortion_coefficients": STANDARD,
    "distortion_model": "rectilinear",
    "img_size": [640, 480],
}
FORMS = {
    "photon.json": (json.dumps(PHOTON, indent=2), PHOTON["distCoeffs"]["data"]),
    "calibdb.json": (json.dumps(CALIBDB, indent="\t"), STANDARD),
    "calibdb-fisheye.json": (
        json.dumps(CALIBDB | {"distortion_model": "fisheye", "distortion_coefficients": FISHEYE}, indent=1),
        FISHEYE,
    ),
    "calibdb-opencv.json": (
        stored(".json", img_size=[640, 480], camera_matrix=K, distortion_coefficients=STANDARD),
        STANDARD,
    ),
    "ros.yaml": (
        f"{ROS}distortion_model: plumb_bob\ndistortion_coefficients:\n  data: {STANDARD}\n",
        STANDARD,
    ),
    "melodic.yaml": (
        f"{ROS}camera_model: fisheye\ndistortion_coefficients:\n  data: {[*FISHEYE, 0]}\n",
        FISHEYE,
    ),
    "echo.yaml": (
        f"height: 480\nwidth: 640\ndistortion_model: equidistant\nd: {FISHEYE}\nk: {K}\n---\n",
        FISHEYE,
    ),
    "ost.txt": (INI, STANDARD),
    "camchain.yaml": (KALIBR.format(0, "pinhole", "equidistant", FISHEYE), FISHEYE),
    "radtan.yaml": (KALIBR.format(0, "pinhole", "radtan", STANDARD[:4]), STANDARD[:4]),
    "sample.yml": (stored(".yml", **SAMPLE, distortion_coefficients=STANDARD), STANDARD),
    "sample.json": (stored(".json", **SAMPLE, distortion_coefficients=STANDARD), STANDARD),
    "tutorial.xml": (stored(".xml", **SAMPLE, fisheye_model=1, distortion_coefficients=FISHEYE), FISHEYE),
    "interactive.xml": (
        stored(".xml", cameraResolution=[640, 480], cameraMatrix=K, dist_coeffs=STANDARD),
        STANDARD,
    ),
}


def commented(text):
    first, _, rest = text.partition("\n")
    mark = {"<": "<!-- a fisheye, by Kalibr -->", "{": "// a fisheye, by Kalibr"}.get(
        text[0], "# a fisheye, by Kalibr"
    )
    return f"\n{first}\n{mark}\n{rest}\n\n"


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("saving", [str, str.upper, commented])
def test_each_form_as_people_save_it(tmp_path, name, saving):
    text, terms = FORMS[name]
    text = saving(text).replace("<?XML VERSION", "<?xml version")
    (path := tmp_path / name.upper()).write_text(text, "utf-8-sig", newline="\r\n")

    model = "fisheye" if terms is FISHEYE else "standard"
    assert load_lens(path) == LensFile.of_matrix(model, (640, 480), K, terms)


def test_each_camera_takes_its_own_table_of_a_chain(tmp_path):
    (path := tmp_path / "camchain.yaml").write_text(
        FORMS["radtan.yaml"][0] + KALIBR.format(1, "pinhole", "equidistant", FISHEYE)
    )

    assert [load_lens(path, camera).model for camera in (0, 1)] == ["standard", "fisheye"]
    with pytest.raises(InputError, match="has no cam2"):
        load_lens(path, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (KALIBR.format(0, "omni", "radtan", FISHEYE), '"omni" is not known'),
        (KALIBR.format(0, "pinhole", "fov", [0.9]), '"fov" is not known'),
        (FORMS["ros.yaml"][0].replace("image_width: 640\n", ""), "the picture's size"),
        (FORMS["ros.yaml"][0].replace("440", "four"), "where numbers belong"),
        (ROS, "no distortion_coefficients"),
        (FORMS["tutorial.xml"][0][:-30], "is damaged"),
        ("", "no table of keys"),
        (json.dumps(PHOTON | {"lensmodel": "LENSMODEL_STERIOGRAPHIC"}), 'steriographic" is not known'),
        (json.dumps(CALIBDB | {"camera_matrix": [1e12, 1e12, 320, 240]}), "do not fit its picture"),
    ],
)
def test_what_cannot_be_used_is_named(tmp_path, text, cause):
    (path := tmp_path / "lens.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_lens(path)


@pytest.mark.parametrize(
    "terms",
    [
        [-0.2, 0.05, 0.006, -0.005, 0],
        [2.1, 0.6, 0.002, 0.001, 0.01, 2.4, 1.2, 0.1],
        [-0.1, *[0] * 7, 0.004, 0, -0.003, 0, 0.01, 0.02],
    ],
)
def test_tangential_rational_and_tilt_terms_are_honoured(terms):
    file = LensFile.of_matrix("standard", (640, 480), K, terms)
    slopes = np.random.default_rng(0).uniform(-0.9, 0.9, (3000, 2))
    pixels = file.project(np.column_stack([slopes, np.ones(len(slopes))]))
    inside = ((pixels > 0) & (pixels < (639, 479))).all(axis=1)

    u, v, w = Lens.model_validate_json(file.as_lens((640, 480)).model_dump_json()).ray(*pixels[inside].T)

    found, true = np.column_stack([u / w, v / w]), slopes[inside]
    assert abs(found * np.vdot(true, found) / np.vdot(found, found) - true).max() * 440 < 0.3


def test_photonvisions_views_are_passed_over(tmp_path):
    view = {"locationInImageSpace": [{"x": 1.5, "y": 2.5}] * 300, "snapshotData": {"data": "iVBO" * 20_000}}
    (path := tmp_path / "lens.json").write_text(json.dumps(PHOTON | {"observations": [view] * 100}))

    assert load_lens(path).focal_px == (440, 441)


OURS = LensFile.of_matrix("standard", (640, 480), K, STANDARD).model_dump_json(indent=1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n\n" + OURS.replace("null\n}", "null,\n}"), "line 26 .*comma too many"),
        (OURS.replace('"standard",', '"standard"'), "line 4 .*Expecting ','"),
        ("# the left one\n" + OURS, "line 1 "),
        (FORMS["calibdb.json"][0].replace("440,", "440"), "line 6 "),
        (FORMS["photon.json"][0].replace('"rows": 3', '"rows" 3'), "line 7 "),
    ],
)
def test_a_slip_in_json_is_named_with_its_line(tmp_path, text, cause):
    (path := tmp_path / "lens.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_lens(path)


DOUBLED = "a0: &a0 [1, 1]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 31))
ENTITIES = "".join(f'<!ENTITY a{n + 1} "&a{n};&a{n};">' for n in range(30))
ABSURD = {
    "aliases for a matrix": f"{DOUBLED}camera_matrix: {{data: *a30}}",
    "aliases for a model": DOUBLED + FORMS["ros.yaml"][0].replace("plumb_bob", "*a30"),
    "an alias of itself": "K: &k [*k, *k]",
    "deep YAML": "K: " + "[" * 100_000 + "]" * 100_000,
    "deep YAML blocks": "- " * 100_000,
    "deep JSON": '{"K":' * 100_000,
    "deep XML": "<a>" * 100_000 + "</a>" * 100_000,
    "entities": f'<!DOCTYPE a [<!ENTITY a0 "1">{ENTITIES}]><a>&a30;</a>',
    "digits in YAML": FORMS["ros.yaml"][0].replace("640", "9" * 5000),
    "digits in JSON": FORMS["calibdb.json"][0].replace("640", "9" * 5000),
    "keys in YAML": "".join(f"key{n}: 1\n" for n in range(20_000)),
    "keys in ours": json.dumps(json.loads(OURS) | {f"key{n}": 1 for n in range(20_000)}),
    "values": '{"K": [' + "[]," * 1_000_000 + "[]]}",
    "blank lines": "\n" * 1_000_000,
}


@pytest.mark.parametrize("what", ABSURD)
def test_an_absurd_file_is_refused_in_few_words(tmp_path, what):
    (path := tmp_path / "lens.yaml").write_text(ABSURD[what])
    with pytest.raises(InputError, match=r"lens\.yaml cannot be used: .{10,300}$"):
        load_lens(path)
