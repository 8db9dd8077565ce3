"""The way in: from any input to a table, and the record of all that was decided about it.

No other package imports `formats`, `infer` or `table`.
"""

from pcarank.formats.memory import is_dask_frame
from pcarank.formats.sources import Upload, input_paths
from pcarank.formats.variables import Variable
from pcarank.infer.panel import Panel, period_remedies
from pcarank.infer.roles import FIRST_COMPONENT, Roles
from pcarank.infer.row_labels import is_row_number
from pcarank.load.dataset import Dataset, interpret
from pcarank.load.encoding import Encoded, encode
from pcarank.load.indicator_sheet import sheet_in, with_sheet
from pcarank.load.opened import Opened, Origin
from pcarank.load.opening import open_data
from pcarank.load.replay import expectations, open_as_recorded, worth_recording
from pcarank.load.rows import label_of_row, rows_of_label
from pcarank.load.typed import typed_direction, typed_number, typed_transform
from pcarank.table.table import BlockTask, Table
from pcarank.table.tally import Kind

__all__ = [
    "FIRST_COMPONENT",
    "BlockTask",
    "Dataset",
    "Encoded",
    "Kind",
    "Opened",
    "Origin",
    "Panel",
    "Roles",
    "Table",
    "Upload",
    "Variable",
    "encode",
    "expectations",
    "input_paths",
    "interpret",
    "is_dask_frame",
    "is_row_number",
    "label_of_row",
    "open_as_recorded",
    "open_data",
    "period_remedies",
    "rows_of_label",
    "sheet_in",
    "typed_direction",
    "typed_number",
    "typed_transform",
    "with_sheet",
    "worth_recording",
]
