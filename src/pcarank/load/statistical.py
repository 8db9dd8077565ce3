"""Opening an SPSS, Stata or SAS file."""

from dataclasses import replace

from pcarank.formats.sources import Source
from pcarank.formats.statistical import StatisticalFile
from pcarank.formats.text import codec_for
from pcarank.infer.dialect import infer_encoding
from pcarank.infer.value_labels import labelled_names
from pcarank.load.frames import open_frame
from pcarank.load.opened import Opened, Origin
from pcarank.messages.errors import DataError
from pcarank.spec import ReadOptions
from pcarank.spec.decisions import Decision, joined_values


def open_statistical(
    source: Source, origin: Origin, options: ReadOptions, expected: ReadOptions
) -> Opened:
    file, decisions = StatisticalFile(source, origin.format), []
    if options.encoding is not None:
        decisions.append(Decision("encoding", codec_for(options.encoding)))
    elif not (text := file.undeclared_text()).isascii():
        decisions.append(infer_encoding(text, expected.encoding))
    frame, variables = file.contents(decisions[0].value if decisions else None)
    if frame.empty:
        raise DataError("reading.no_rows")
    decisions += labelled_names(frame, variables)
    for name in joined_values(decisions, "labelled_columns"):
        frame[name] = frame[name].map(variables[name].value_labels)
    opened = open_frame(frame, origin, options, expected)
    return replace(opened, decisions=(*decisions, *opened.decisions), variables=variables)
