"""The bundled examples, each with its options."""

from pathlib import Path

from pcarank.load import Upload
from pcarank.spec import Spec, load_spec

EXAMPLES = ("rivers", "students", "swiss", "panel", "households")
_PACKAGE = Path(__file__).parent.parent


def load_example(name: str) -> tuple[Upload, Spec]:
    # A wheel holds the folder inside the package; a checkout, beside `src`.
    in_wheel = _PACKAGE / "examples"
    folder = in_wheel if in_wheel.is_dir() else _PACKAGE.parent.parent / "examples"
    options = load_spec(folder / f"{name}.toml")
    data = options.pop("data")
    return Upload(data.name, data.read_bytes()), Spec.of(**options)
