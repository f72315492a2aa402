"""The styles, scripts and drawings that pages are made of."""

from importlib import resources


def asset(name: str, package: str = __package__) -> str:
    return resources.files(package).joinpath(name).read_text(encoding="utf-8")
