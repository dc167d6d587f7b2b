"""What a builder does before the first tag: config, sheet and doctor."""

import re
import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest
from support.commands import twintouch
from support.tables import calibration_of, config_for, small_table

from tracker import InputError
from tracker.config import parse_config
from tracker.markers.family import Family
from tracker.settings import Settings
from tracker.tools.doctor.tag_checks import examine_tags
from tracker.tools.pictures.sheet import Sheets


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ('family = "4x4"\nsize_mm = 48', "markers.family.*4x4_50"),
        ('family = "4x4_50"\nsize_mm = 0.048', "markers.size_mm.*10"),
        ('family = "4x4_50"', "markers.size_mm"),
    ],
)
def test_a_wrong_family_or_size_is_named(keys, complaint, tmp_path):
    with pytest.raises(InputError, match=complaint):
        parse_config(f"[markers]\n{keys}", tmp_path / "config.toml")


def printed(page):
    """Yield the number that each tag reads as, and its size in millimetres."""
    for ink in ElementTree.fromstring(page).iterfind(".//{*}path[@transform]"):
        cells = np.array(re.findall(r"M(\d+) (\d+)", ink.get("d")), int)
        picture = np.full((cells.max() + 3,) * 2, 255, np.uint8)
        picture[cells[:, 1], cells[:, 0]] = 0
        (marker,) = Family("5x5_100").opencv_detector()(
            np.pad(picture.repeat(5, 0).repeat(5, 1), 10, constant_values=255)
        )
        yield marker, round((np.ptp(cells) + 1) * float(ink.get("transform")[6:-1]), 2)


def test_the_sheets_hold_the_configs_tags_at_their_true_size(tmp_path):
    (tmp_path / "config.toml").write_text('[markers]\nfamily = "5x5_100"\nsize_mm = 60\n')

    twintouch("markers", "--config", "config.toml", "--ids", "90-93,5,5", cwd=tmp_path)

    pages = [(tmp_path / name).read_text() for name in ("markers.svg", "markers-2.svg")]
    assert [each for page in pages for each in printed(page)] == [(n, 60) for n in (90, 91, 92, 93, 5, 5)]
    assert all('width="210mm"' in page and 'viewBox="0 0 210 279"' in page for page in pages)


def test_a_sheet_grows_to_hold_a_large_tag():
    sheets = Sheets(Family("4x4_50"), 300)

    assert min(sheets.page_mm) > 400 and len(list(sheets.pages([1, 2]))) == 2


@pytest.mark.parametrize(("ids", "complaint"), [("49-50", "0 to 49"), ("5-1", "rising"), ("0-9999", "over")])
def test_wrong_numbers_write_no_sheet(ids, complaint, tmp_path):
    assert complaint in twintouch("markers", "--ids", ids, cwd=tmp_path, status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("size_mm", "level"), [(48, "ok"), (15, "problem")])
def test_the_doctor_says_how_small_a_tag_each_camera_reads(size_mm, level):
    config = config_for(table := small_table(), markers={"family": "4x4_50", "size_mm": size_mm})

    findings = list(examine_tags(Settings(config, calibration_of(table))))

    assert [each.level for each in findings] == [level] * 2
    assert all(18 < int(re.search(r"from (\d+) mm", each.text)[1]) < 24 for each in findings)
