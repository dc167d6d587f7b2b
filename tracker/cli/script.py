"""`script`."""

from tracker.output import script as browser


def script() -> None:
    """Print twintouch.js, for a page that serves its own copy and so may load before the tracker."""
    print(browser.script(), end="")
