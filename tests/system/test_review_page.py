"""From one's own video to a mended fault, on the review's page."""

from selenium.webdriver import ActionChains, Keys
from support.commands import in_background
from support.lessons import hands


def test_a_missed_thumb_is_marked_and_taught(page, tmp_path):
    (video,) = hands().save(tmp_path)
    with in_background("review", video, "--surface", "300x200", "--web", "0") as review:
        page.resize(1400, 1100)
        page.open(review)
        page.shows("summary", "2 touches in 6 s")
        page.type(*[Keys.RIGHT] * 21)
        page.shows("clock", "1.40 s, frame 21")
        page.settle()

        picture = page.find("#pictures canvas")
        x, y = (share * picture.size[side] for share, side in ((0.135, "width"), (-0.1, "height")))
        ActionChains(page.driver).move_to_element_with_offset(picture, x, y).click().perform()
        page.shows("decision", "In this frame: (unlike a fingertip|palm or object|too faint)")
        page.press("#finger")
        page.settle()
        page.photograph("review-marked")
        assert ":3" in page["fingers"].get_attribute("value")

        page.press("#teach")
        page.shows("summary", r"Before: 2 touches.*\nAfter: 3 touches(.|\n)*The lesson is in use")
        page.press("#play")
        page.shows("clock", "^[3-5]")
        page.photograph("review-taught")
        page.press("#unteach")
        page.shows("summary", "After: 2 touches")

        assert page.errors() == [] and not video.with_suffix(".lesson").exists()
        assert review.end() == 0


def test_the_keys_go_from_moment_to_moment(page, tmp_path):
    (video,), config = hands(thumb_mm=6).save(tmp_path), tmp_path / "config.toml"
    config.write_text("[detection]\nthreshold = 200\n")
    with in_background("review", video, "--surface", "300x200", "--config", config, "--web", "0") as review:
        page.resize(360, 740)
        page.open(review)
        page.shows("moments", "miss")
        page.type("n", "n")
        page.shows("reason", "detection.threshold")
        page.shows("decision", "too faint")

        assert page.find("#moments li:nth-child(2) button").get_attribute("aria-current") == "true"
        assert page.value("document.documentElement.scrollWidth <= innerWidth") and page.errors() == []
