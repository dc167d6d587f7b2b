"""The modules of twintouch.js are served in one scope."""

import re
from collections import Counter
from importlib.resources import files

from tracker.output.script import script

MODULES = {each.name: each.read_text() for each in (files("tracker.output") / "browser/script").iterdir()}
DECLARED = r"(?m)^(?:export )?(?:async )?(?:function|const|let) (\w+)"


def test_no_name_is_declared_twice():
    names = Counter(re.findall(DECLARED, script()))

    assert len(names) > 100 and [name for name, count in names.items() if count > 1] == []


def test_what_a_module_imports_is_exported_there_and_used_here():
    for text in MODULES.values():
        for names, source in re.findall(r'import { (.*) } from "./(.*)";', text):
            for name in names.split(", "):
                assert re.search(rf"export \w+ {name}\b", MODULES[source]), name
                assert len(re.findall(rf"\b{name}\b", text)) > 1, name
