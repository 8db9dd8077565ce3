"""A user's script as a process of its own.

python -m peers.script FEATURE|report|robustness INPUT OUTPUT
"""

import sys
from pathlib import Path

from peers.features import FEATURES
from peers.readers import read

job, source, target = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
frame = read(source)
if job in FEATURES:
    FEATURES[job].rank(frame).to_csv(target)
elif job == "report":
    from peers.analysis import analysed
    from peers.reports import WRITERS

    WRITERS[target.suffix][1](analysed(frame.set_index("name")), target)
else:
    from sklearn.decomposition import PCA

    from peers import robustness

    frame = frame.set_index("name")
    p = int(PCA(0.85).fit((frame - frame.mean()) / frame.std()).n_components_)
    print(robustness.looped_intervals(frame.to_numpy(), p, 1000))
    print(robustness.looped_methods(frame, p), robustness.looped_indicators(frame))
