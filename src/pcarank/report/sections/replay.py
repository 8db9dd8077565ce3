"""What repeats the run: the version, the input's checksum and the settings."""

from pcarank.export.cells import encodable
from pcarank.report.document import Code
from pcarank.report.draft import Draft
from pcarank.report.wording import phrases
from pcarank.version import __version__

_says = phrases("report_methods")


def add_replay(draft: Draft, source: str | None) -> None:
    analysis, robustness = draft.analysis, draft.robustness
    draft.heading("replay")
    checksum = analysis.origin.checksum and analysis.origin.checksum()
    if checksum:
        draft.paragraph(_says("version", version=__version__), _says("checksum", source=source))
        draft.blocks.append(Code(checksum))
    else:
        reason = "no_checksum" if source else "no_file"
        draft.paragraph(_says("version", version=__version__), _says(reason, source=source))
    if robustness is not None:
        settings = ", ".join(f"{key}={value!r}" for key, value in robustness.settings.items())
        draft.paragraph(_says("robustness_settings"))
        draft.blocks.append(Code(encodable(f"result.robustness({settings})")))
    draft.paragraph(_says("command" if source else "command_without_file"))
    draft.blocks.append(Code(f"pcarank rank {'' if source else 'data.csv '}--spec study.toml"))
    draft.paragraph(_says("settings"))
    draft.blocks.append(Code(encodable(analysis.to_toml(None, robustness)).rstrip()))
