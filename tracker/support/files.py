"""Reading the user's files, with clear errors."""

import contextlib
import difflib
import io
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from tracker.errors import InputError, NewerFile
from tracker.support.addresses import without_secrets
from tracker.support.words import printable

M = TypeVar("M", bound=BaseModel)

MOST_BYTES = 16_000_000  # a lens file that lists all its corners has a few million
MOST_COMPLAINTS, LONGEST_QUOTE = 10, 80  # an error fits a screen
IN_OUR_WORDS = {"model_type": "should be a table", "tuple_type": "should be a list, in [square brackets]"}


class Record(BaseModel):
    """A table of one of our files."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, hide_input_in_errors=True)


def read_bytes(path: Path, what: str, most_bytes: int = MOST_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"Cannot read the {what} {path}: {error.strerror}. Check the path.") from error
    if len(data) > most_bytes:
        raise InputError(f"The {what} {path} has more than {most_bytes:,} bytes. Is it the right file?")
    return data


def read_text(path: Path, what: str, most_bytes: int = MOST_BYTES) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path, what, most_bytes)), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise InputError(f"The {what} {path} is not UTF-8 text. Save it as UTF-8.") from error


@contextlib.contextmanager
def within_reason(path: Path, what: str) -> Iterator[None]:
    """Name the file at which a parser meets Python's own limits."""
    try:
        yield
    except RecursionError:
        raise InputError(f"The {what} {path} is nested too deeply. Is it the right file?") from None
    except ValueError as error:
        if "integer string conversion" not in str(error):
            raise
        raise InputError(f"The {what} {path} has a number of thousands of digits. Correct it.") from None


def read_versioned(path: Path, model: type[M], what: str, remedy: str) -> M:
    """Read a JSON file that twintouch wrote, this release or an earlier one."""
    try:
        with within_reason(path, what):
            data = json.loads(read_text(path, what))
        version = data.get("version") if isinstance(data, dict) else None
        known = max(get_args(model.model_fields["version"].annotation))
        if isinstance(version, int) and version > known:
            raise NewerFile(
                f"The {what} {path} has format {_quoted(version)}, and this twintouch reads up to {known}. "
                "Upgrade twintouch."
            )
        return model.model_validate(data)
    except json.JSONDecodeError as error:
        raise InputError(f"The {what} {path} is damaged ({error}). {remedy}") from error
    except ValidationError as error:
        raise InputError(f"The {what} {path} is damaged ({complaints(error, model)[0]}). {remedy}") from error


def complaints(error: ValidationError, model: type[BaseModel]) -> list[str]:
    listed = [_complaint(problem, model) for problem in error.errors()[:MOST_COMPLAINTS]]
    more = error.error_count() - len(listed)
    return [*listed, f"and {more} more"] if more else listed


def _complaint(problem: Mapping[str, Any], model: type[BaseModel]) -> str:
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in problem["loc"])[1:]
    key = printable(key[:LONGEST_QUOTE])
    if problem["type"] == "extra_forbidden":
        return f"{key} is not a known key{_suggestion(problem['loc'], model)}"
    message = problem["msg"].removeprefix("Value error, ").replace("Input should", "should")
    message = IN_OUR_WORDS.get(problem["type"], message)
    # What is wrong with a device may be the very thing that would tell its password from the rest.
    if isinstance(problem["input"], str | int | float) and not key.endswith("].device"):
        message += f", not {_quoted(problem['input'])}"
    return f"{key}: {message}" if key else message


def _quoted(value: str | float) -> str:
    if isinstance(value, int) and abs(value) > 10**LONGEST_QUOTE:
        return "a huge number"
    return json.dumps(without_secrets(value)[:LONGEST_QUOTE] if isinstance(value, str) else value)


def _suggestion(location: tuple[str | int, ...], model: type[BaseModel]) -> str:
    *table, name = (part for part in location if isinstance(part, str))
    keys = list(_keys(model))
    for candidates in ([key for key in keys if list(key[:-1]) == table], keys):
        by_name = {key[-1]: ".".join(key) for key in candidates}
        if close := difflib.get_close_matches(name[:LONGEST_QUOTE].lower(), by_name, n=1):
            return f"; did you mean {by_name[close[0]]}?"
    return ""


def _keys(model: type[BaseModel]) -> Iterator[tuple[str, ...]]:
    for name, field in model.model_fields.items():
        yield (name,)
        for inner in (field.annotation, *get_args(field.annotation)):
            if inner in Record.__subclasses__():
                yield from ((name, *key) for key in _keys(inner))
