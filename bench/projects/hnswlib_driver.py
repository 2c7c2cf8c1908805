"""Builds a graph of 256-dimensional points, and finds most of them again."""

import os
import sys

import hnswlib


def main() -> None:
    # The OpenBLAS in NumPy's wheel takes the emulated baseline CPU for a newer one.
    os.environ["OPENBLAS_CORETYPE"] = "Prescott"
    import numpy

    points = numpy.random.default_rng(1).integers(0, 16, (3000, 256)).astype("float32")
    index = hnswlib.Index(space="l2", dim=256)
    index.init_index(len(points), ef_construction=200, random_seed=1)
    index.add_items(points, num_threads=1)
    index.set_ef(200)
    labels, _ = index.knn_query(points, num_threads=1)
    found = int((labels[:, 0] == numpy.arange(len(points))).sum())
    print(found)
    sys.exit(found < 0.95 * len(points))


main()
