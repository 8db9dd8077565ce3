"""The bundled examples, each with its options."""

from dataclasses import replace
from pathlib import Path

from pcarank.app.arrivals import received, sort_files
from pcarank.app.study import Study
from pcarank.load import Upload
from pcarank.spec import load_spec

EXAMPLES = ("rivers", "students", "swiss", "panel", "cities", "households")
_PACKAGE = Path(__file__).parent.parent


def load_example(name: str) -> Study:
    # A wheel holds the folder inside the package; a checkout, beside `src`.
    in_wheel = _PACKAGE / "examples"
    folder = in_wheel if in_wheel.is_dir() else _PACKAGE.parent.parent / "examples"
    options = load_spec(saved := folder / f"{name}.toml")
    paths = filter(None, [saved, options["data"], options.get("indicators")])
    uploads = [Upload(path.name, path.read_bytes()) for path in paths]
    return replace(received(Study(), sort_files(uploads)), example=name)
