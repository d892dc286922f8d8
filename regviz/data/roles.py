"""How a frame is used. A frame and its roles give the sample."""

from dataclasses import dataclass

import numpy as np

from regviz.arrays import Bools
from regviz.data.frame import Column, Frame
from regviz.data.sample import Sample


@dataclass(frozen=True)
class Roles:
    """Places among the frame's columns."""

    inputs: tuple[int, ...]
    output: int
    folds: int | None = None  # a split that the user gave

    @property
    def variables(self) -> tuple[int, ...]:
        return (*self.inputs, self.output)

    @property
    def columns(self) -> tuple[int, ...]:
        """Every column in use."""
        return self.variables if self.folds is None else (*self.variables, self.folds)

    def rows(self, frame: Frame) -> Bools | slice:
        """The rows in use: those with a value for each input and the output."""
        gaps = [missing for index in self.variables if (missing := frame.columns[index].gaps) is not None]
        return ~np.logical_or.reduce(gaps) if gaps else slice(None)

    def sample(self, frame: Frame) -> Sample:
        rows = self.rows(frame)
        *x, y = (frame.values(index)[rows] for index in self.variables)
        *inputs, output = (frame.columns[index].variable for index in self.variables)
        given = None if self.folds is None else frame.values(self.folds)[rows]
        stacked = x[0][:, None] if len(x) == 1 else np.column_stack(x)  # one input needs no copy
        return Sample(stacked, y, tuple(inputs), output, frame.ids[rows], given_folds=given)


def framed(sample: Sample) -> tuple[Frame, Roles]:
    """A frame of just these points, and the roles that give them back."""
    columns = [Column(v, np.ascontiguousarray(sample.column(index))) for index, v in enumerate(sample.variables)]
    return Frame.of(columns, sample.n), Roles(tuple(range(sample.d)), sample.d)
