"""Record the Python that a release's manual shows: its examples, and the names that it mentions.

Run it once for each release, in an environment that has that release:

    PYTHONPATH=tests python -P -m support.manual SOURCE_FOLDER tests/promises/manuals/VERSION
"""

import importlib
import inspect
import re
import sys
from pathlib import Path

PACKAGES = ["notation", "usi_engine", "usi_engine.perfect"]
PACKAGES += [f"yokai_tools.{name}" for name in ("engines", "match", "live", "viewer")]
MODULES = ["notation.svg", "notation.files"]


def members(cls):
    """With those that only `__init__` sets."""
    names = set(dir(cls))
    for base in cls.__mro__:
        names |= set(inspect.get_annotations(base))
        if code := getattr(base.__init__, "__code__", None):
            names |= set(code.co_names) & set(re.findall(r"self\.(\w+)", _source(base)))
    return {name for name in names if not name.startswith("_")}


def parameters(value):
    try:
        return list(inspect.signature(value).parameters)
    except (TypeError, ValueError):
        return []


def _source(cls):
    try:
        return inspect.getsource(cls.__init__)
    except (OSError, TypeError):
        return ""


def shown_names(text):
    """Each name that the text sets as code, with those of its parameters that it sets so too."""
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL))
    words, found = set(re.findall(r"\w+", code)), {}

    def note(name, value):
        is_called = f"{name.rpartition('.')[2]}(" in code
        found[name] = [each for each in parameters(value) if is_called and each in words]

    for home in PACKAGES + MODULES:
        module = importlib.import_module(home)
        own = (name for name, value in vars(module).items() if inspect.getmodule(value) is module)
        for short in sorted(words.intersection(getattr(module, "__all__", own))):
            note(f"{home}.{short}", value := getattr(module, short))
            if inspect.isclass(value) and not issubclass(value, Exception):
                for member in sorted(words & members(value) - set(dir(tuple))):
                    note(f"{home}.{short}.{member}", getattr(value, member, None))
    return found


if __name__ == "__main__":
    source, out = map(Path, sys.argv[1:])
    out.mkdir(parents=True)
    pages = [source / "README.md", *source.glob("docs/*.md")]
    texts = {page.stem: page.read_text(encoding="utf-8") for page in pages}
    del texts["architecture"]  # It tells of the insides.
    for name, text in texts.items():
        if blocks := re.findall(r"```(?:python|pycon)\n(.*?)```", text, re.DOTALL):
            (out / f"{name}.txt").write_text("\n".join(blocks), encoding="utf-8", newline="\n")
    names = shown_names("\n".join(texts.values()))
    lines = "".join(" ".join([name, *names[name]]) + "\n" for name in names)
    (out / "names.list").write_text(lines, encoding="utf-8", newline="\n")
