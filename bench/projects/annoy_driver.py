"""Builds a forest of trees over 256-dimensional points, and finds each of some points again."""

import random
import sys

from annoy import AnnoyIndex


def main() -> None:
    random.seed(1)
    index = AnnoyIndex(256, "euclidean")
    for item in range(4000):
        index.add_item(item, list(random.randbytes(256)))
    index.set_seed(1)
    index.build(40, n_jobs=1)
    found = sum(index.get_nns_by_item(item, 5, search_k=3000)[0] == item for item in range(4000))
    print(found)
    sys.exit(found != 4000)


main()
