"""Levels of a category that a fold's training rows lack. R stops there; regviz predicts as for the first level."""

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.data.sample import Sample
from regviz.models.partition import Partition

UNSEEN_NOTE = "A fold holds out a level that its training rows lack, and predicts it as their first level."


def folds_with_unseen(sample: Sample, partition: Partition) -> list[int]:
    folds = set[int]()
    for index in sample.design.categories if sample.design else ():
        codes, count = sample.column(index).astype(np.intp), len(sample.inputs[index].levels or ())
        first, last = np.full(count, partition.count), np.full(count, -1)
        np.minimum.at(first, codes, partition.labels)
        np.maximum.at(last, codes, partition.labels)
        folds.update(first[(first >= 0) & (last >= 0) & (partition.forward | (first == last))].tolist())
    return sorted(folds)


def inputs_as_seen(sample: Sample, rows: Ints, training: Ints) -> Floats:
    """The inputs of some rows, with any level that the training rows lack taken for the first that they have."""
    assert sample.design is not None
    x, places = sample.x[rows], sample.places[rows]
    for index in sample.design.categories:
        if len(seen := np.unique(sample.places[training, index])):
            places[~np.isin(places[:, index], seen), index] = seen[0]
    x[:, -sample.indicators :] = np.column_stack(sample.design.indicators(places))
    return x
