"""The floor of the command: its imports, Arrow's reader and writer, and the barest arithmetic.

python bare_command.py INPUT OUTPUT.csv
"""

import sys

import numpy as np
import pandas  # noqa: F401 - results are pandas tables
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

source, target = sys.argv[1:]
table = (pyarrow.parquet.read_table if source.endswith(".parquet") else pyarrow.csv.read_csv)(
    source
)
blocks = [np.array(batch.columns[1:]) for batch in table.to_batches(16_000)]
weights = sum(block @ block.T for block in blocks).diagonal() ** -0.5
scores = np.concatenate([weights @ block for block in blocks])
order = np.argsort(-scores)
ranking = [table[0].take(order), np.arange(len(order)), scores[order], 100 * scores[order]]
pyarrow.csv.write_csv(pa.table(ranking, names=["name", "rank", "score", "score_100"]), target)
