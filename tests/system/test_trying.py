"""`twintouch try`, as a new user does it."""

from support.commands import in_background

from tracker.testing import Simulator

INK = """sheet.getContext("2d").getImageData(0, 0, sheet.width, sheet.height).data
    .filter((level, n) => n % 4 < 3 && level > 200).length"""


def drawn(page, video, size):
    with in_background("try", video) as command:
        command.process.stdin.write(f"{size}\n".encode())
        page.resize(1280, 720)
        page.open(command)
        command.logs("The video has drawn")
        page.settle()
        page.photograph(f"try-{video.stem}")
        assert page.value(INK) > 2000 and command.out.count("?") == 1 and not page.errors()
        words = page["task"].text, page["learnt"].text
        assert command.end() == 0
    return words


def test_a_video_ends_with_its_strokes_drawn(page, tmp_path):
    table = Simulator(297, 210, cameras=1, size=(320, 240), fps=30, polarity="dark", diffuse=True)
    for y in 60, 140:
        table.press((60, y)).hold(0.3).slide((240, y), 200).lift()

    task, learnt = drawn(page, *table.save(tmp_path), "297x210")

    assert "2 strokes" in task and "dark" in learnt


def test_so_does_a_real_one(page, shared):
    assert "dark" in drawn(page, shared / "footage/front-di-tick.mp4", "130x97")[1]
