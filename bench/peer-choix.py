"""Times choix on a file of winners and losers, counted from 0.

Prints the median CPU seconds of its fastest maximum-likelihood method, and then the log worths.
"""

import statistics
import sys
import time

import choix
import numpy

games = [tuple(row) for row in numpy.loadtxt(sys.argv[1], dtype=int).tolist()]
players = max(map(max, games)) + 1
seconds = []
for _ in range(5):
    begun = time.process_time()
    logs = choix.ilsr_pairwise(players, games)
    seconds.append(time.process_time() - begun)
print(statistics.median(seconds), *logs, sep="\n")
