"""Prints what users may install, one to a line, each pinned to its lower bound."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = (project["optional-dependencies"][name] for name in ("app", "dask", "sklearn"))
for requirements in (project["dependencies"], *extras):
    for requirement in requirements:
        print(requirement.replace(">=", "=="))
