"""Time scikit-rmt, in an environment of its own because it needs NumPy < 2. `speed.py` runs this.

Usage: rmt_peer.py ARCHIVE CLOCK. The archive holds alpha, points and levels, and is replaced by the results.
"""

import sys
import time
import timeit

import numpy as np
from skrmt.ensemble.spectral_law import MarchenkoPasturDistribution

archive, clock = sys.argv[1], getattr(time, sys.argv[2])
task = dict(np.load(archive))
law = MarchenkoPasturDistribution(ratio=float(task["alpha"]))
cdf_seconds = min(timeit.repeat(lambda: law.cdf(task["points"]), timer=clock, number=1, repeat=20))
start = clock()
ppf = law.ppf(task["levels"])
np.savez(archive, ppf_seconds=clock() - start, ppf=ppf, cdf_seconds=cdf_seconds, cdf=law.cdf(task["points"]))
