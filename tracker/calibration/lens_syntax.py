"""A lens file's text as tables and lists, at a bounded cost: JSON, YAML, XML, or ROS's ost.txt."""

import json
import re
from typing import Any
from xml.etree import ElementTree

import yaml

MOST_VALUES = 500_000  # PhotonVision keeps about 800 for each view
MOST_YAML_VALUES = 100_000  # each costs a kilobyte to load
DEEPEST = 32  # levels: real lens files have a handful
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # all is text, whatever its tag


class Unusable(Exception):
    """Says why, to follow the file's name."""


class NoJson(Unusable):
    """It looks like JSON, and has a slip. It may still be YAML."""


def parsed(text: str) -> Any:
    start = text.lstrip()[:1]
    if text.count("<" if start == "<" else ",") + text.count("[") + text.count("{") > MOST_VALUES:
        raise Unusable(f"it has more than {MOST_VALUES} values")
    try:
        if start == "<":
            return _from_xml(text)
        if re.search(r"^\[image\]", text, re.MULTILINE | re.IGNORECASE):
            return _from_ini(text)
        return _from_json(text) if _uncommented(text).lstrip().startswith("{") else from_yaml(text)
    except RecursionError as error:
        raise Unusable("it is nested too deeply") from error


def from_yaml(text: str) -> Any:
    """An alias stays a reference, and so costs nothing unless its value is walked."""
    text, depth = _uncommented(text).expandtabs(), 0
    try:
        for count, event in enumerate(yaml.parse(text, LOADER)):  # loading recurses, in C
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > DEEPEST:
                raise Unusable("it is nested too deeply")
            if count > MOST_YAML_VALUES:
                raise Unusable(f"it has more than {MOST_YAML_VALUES} values")
        return next(filter(None, yaml.load_all(text, LOADER)), None)  # `ros2 topic echo` adds an empty one
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise Unusable(f"it is damaged ({cause[:300]})") from error


def _uncommented(text: str) -> str:
    """OpenCV writes comments that are no JSON, and a directive that is no YAML. Lines keep their numbers."""
    return re.sub(r"^[ \t]*(%YAML|//).*", "", text, flags=re.MULTILINE | re.IGNORECASE)


def _from_json(text: str) -> Any:
    try:
        return json.loads(_uncommented(text), parse_int=float)
    except json.JSONDecodeError as error:
        before, line, cause = error.doc[: error.pos].rstrip(), error.lineno, error.msg.removesuffix(" at")
        if before.endswith(",") and error.doc[error.pos : error.pos + 1] in ("]", "}"):
            line, cause = before.count("\n") + 1, "A comma too many"
        raise NoJson(f"line {line} is not valid JSON ({cause}). Correct that line") from error


def _from_xml(text: str) -> Any:
    if "<!ENTITY" in text:  # each can hold the one before twice
        raise Unusable("it defines XML entities")
    try:  # nothing may come before a declaration, so blank lines go after it, and keep the count
        return _from_element(ElementTree.fromstring(re.sub(r"\A(\s+)(<\?xml[^>]*>)", r"\2\1", text)))
    except ElementTree.ParseError as error:
        raise Unusable(f"it is damaged ({error})") from error


def _from_element(element: ElementTree.Element) -> Any:
    return {child.tag: _from_element(child) for child in element} or (element.text or "").strip().strip('"')


def _from_ini(text: str) -> dict[str, str]:
    """A name on a line of its own, then rows of numbers."""
    pairs = re.findall(r"^([a-z ]+)\n([-+.\de\s]+)$", re.sub(r"#.*", "", text.lower()), re.MULTILINE)
    return dict(reversed(pairs))
