"""A certificate in words, and as one printable page. All text goes in as text."""

from collections.abc import Sequence
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from tracker.calibration.exam_file import Certificate, Figure
from tracker.support.words import counted

MOST_EARLIER, MOST_LISTED = 3, 20  # columns, and faults: more would not fit the paper
SIGNS = {"miss": "○", "ghost": "✕", "break": "△"}


def headline(certificate: Certificate) -> str:
    return f"{'Passed' if certificate.passed else 'Failed'} the exam of {certificate.made:%Y-%m-%d %H:%M}."


def row_of(figure: Figure) -> tuple[str, str, str]:
    return figure.name, _value(figure), f"at {'least' if figure.is_floor else 'most'} {figure.limit:g}"


def as_html(certificate: Certificate, earlier: Sequence[Certificate]) -> str:
    """The earlier ones are in order."""
    surface, title = certificate.surface, f"Touch exam of {certificate.table}"
    facts = [
        f"twintouch {certificate.twintouch}",
        f"{surface.width_mm:g} by {surface.height_mm:g} mm",
        "taught" if certificate.is_taught else "not taught",
        f"{counted(certificate.touches, 'touch')} asked for",
        *["a rehearsal on a simulated table"] * certificate.is_simulated,
    ]
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", title),
        _tag("style", files(__package__).joinpath("certificate.css").read_text("utf-8")),
    )
    body = _tag(
        "body",
        _tag("h1", title),
        _tag("p", headline(certificate), id="verdict", **_tone(certificate.passed)),
        _tag("p", ", ".join(facts) + "."),
        _figures(certificate, earlier[: -MOST_EARLIER - 1 : -1]),
        *_section("What to do first", "ol", certificate.advice),
        *_faults(certificate),
        *_section("What this cannot tell", "ul", certificate.doubts),
        *_section(
            "Earlier exams", "ul", [f"{headline(each)} twintouch {each.twintouch}." for each in earlier[::-1]]
        ),
    )
    return "<!doctype html>\n" + tostring(_tag("html", head, body, lang="en"), "unicode", method="html")


def _figures(certificate: Certificate, earlier: Sequence[Certificate]) -> Element:
    heads = ["Figure", "Now", "Limit", *(f"{each.made:%Y-%m-%d}" for each in earlier)]
    rows = []
    for figure in certificate.figures:
        name, value, limit = row_of(figure)
        before = [
            next((_value(one) for one in each.figures if one.key == figure.key), "") for each in earlier
        ]
        now = _tag("td", f"{value} {'✓' if figure.holds else '✗'}", **_tone(figure.holds))
        rows.append(_tag("tr", _tag("td", name), now, *(_tag("td", each) for each in (limit, *before))))
    return _tag("table", _tag("tr", *(_tag("th", each) for each in heads)), *rows)


def _faults(certificate: Certificate) -> list[Element]:
    if not (faults := certificate.faults):
        return []
    width, height = certificate.surface.width_mm, certificate.surface.height_mm
    signs = [
        _tag("text", SIGNS[each.kind], x=f"{each.x * width:.0f}", y=f"{each.y * height:.0f}")
        for each in faults
    ]
    size, rim = {"font-size": f"{max(width, height) / 30:.0f}"}, max(width, height) / 40
    surface = _tag("rect", width=f"{width:g}", height=f"{height:g}")
    lines = [
        f"{SIGNS[each.kind]} A {each.kind} at {each.x * width:.0f}, {each.y * height:.0f} mm"
        f"{'' if each.t is None else f', after {each.t:.1f} s'}. {each.reason}"
        for each in faults[:MOST_LISTED]
    ]
    lines += [f"And {len(faults) - MOST_LISTED} more."] * (len(faults) > MOST_LISTED)
    heading, listing = _section("Where the faults were", "ul", lines)
    box = f"{-rim:g} {-rim:g} {width + 2 * rim:g} {height + 2 * rim:g}"
    return [heading, _tag("svg", surface, *signs, viewBox=box, role="img", **size), listing]


def _section(heading: str, kind: str, lines: Sequence[str]) -> list[Element]:
    return [_tag("h2", heading), _tag(kind, *(_tag("li", each) for each in lines))] if lines else []


def _value(figure: Figure) -> str:
    return "not measured" if figure.value is None else f"{figure.value:g} {figure.unit}".strip()


def _tone(is_good: bool) -> dict[str, str]:
    return {"class": "good" if is_good else "bad"}


def _tag(kind: str, /, *content: Element | str, **attributes: str) -> Element:
    element = Element(kind, attributes)
    element.text = "".join(each for each in content if isinstance(each, str))
    element.extend(each for each in content if isinstance(each, Element))
    return element
