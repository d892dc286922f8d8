"""All that follows from a formula alone, compiled once."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement

import numpy as np

from regviz.arrays import Floats
from regviz.expressions.evaluation import SEVERAL
from regviz.expressions.graph import ONE, ZERO, Graph, Program, compiled
from regviz.expressions.tree import BINDING, COMPARING, Call, Expression, Reference, nodes, references, rewritten
from regviz.models.nonlinear.centring import Centring
from regviz.models.nonlinear.curve import TypedCurve
from regviz.models.nonlinear.sizes import Sizes, phases_of

_USUAL_SIZES = 0.01, 100  # a base between these is raised to a power as it is


class Plan:
    """The variables of its programs are the working parameters, the features and y.

    A feature is a part of the formula that has no parameter, and so is worked out once for a set of points.
    """

    def __init__(self, curve: TypedCurve) -> None:
        self.curve, self.centring = curve, Centring(curve)
        count = self.count = len(curve.names)
        features: dict[Expression, Reference] = {}

        def featured(node: Expression) -> Expression | None:
            if min(references(node), default=-1) < count:
                return None
            return features.setdefault(node, Reference(count + len(features)))

        self._tree, self._width = rewritten(self.centring.tree, featured), len(features)
        self._variables = count + curve.inputs + len(self.centring.anchors)
        self._features = compiled(list(features), self._variables)
        self._anchored = compiled([anchor.of for anchor in self.centring.anchors], count + curve.inputs)
        graph = self._graph = Graph(count + len(features) + 1)
        self._f, self._y = graph.of(self._tree), graph.of(Reference(count + len(features)))
        self._slopes = [graph.derivative(self._f, index) for index in range(count)]
        self._residual = graph.call("-", self._y, self._f)
        self.value = graph.program([self._f])
        self.slopes = graph.program([*self._slopes, self._residual])
        self.jumps = _compared(self._tree, count)
        self.has_corners = bool(self.jumps) or any(_calls(self._tree, ("abs", *SEVERAL)))
        self.linear = _jointly_linear(graph, self._slopes, self.jumps)
        self.nonlinear = [index for index in range(count) if index not in self.linear]
        self.level = next((index for index in self.linear if self._slopes[index] == ONE), None)  # an added constant
        # These add to the graph, so they are made now: two threads may share a plan.
        self.sizes = Sizes(self._tree, count, self._width)
        self.waves = self._waves()
        self.columns, self.wave_columns, self.curvatures = self._columns(), self._wave_columns(), self._curvatures()

    def _with_rest(self, columns: Sequence[int]) -> Program:
        """Then y less whatever no linear parameter multiplies."""
        rest = self._graph.of(self._tree, dict.fromkeys(self.linear, ZERO))
        return self._graph.program([*columns, self._graph.call("-", self._y, rest)])

    def _columns(self) -> Program:
        """What each linear parameter multiplies."""
        return self._with_rest([self._slopes[index] for index in self.linear])

    @np.errstate(all="ignore")
    def _waves(self) -> dict[int, int]:
        """The phases of a·sin(u + p), each with its amplitude. That is A·sin u + B·cos u, so p need not be searched."""
        graph, found = self._graph, dict[int, int]()
        rest = graph.of(self._tree, dict.fromkeys(self.linear, ZERO))
        for phase in sorted(self.sizes.phases):
            owners = [index for index in self.linear if graph.uses(self._slopes[index], phase)]
            if len(owners) == 1 and owners[0] not in found.values() and not graph.uses(rest, phase):
                column = self._slopes[owners[0]]
                curvature = graph.derivative(graph.derivative(column, phase), phase)
                trial = np.random.default_rng(0).uniform(0.5, 1.5, self.count + self._width + 1)
                if abs(sum(graph.program([column, curvature])(trial.tolist()))) < 1e-12:  # as only of a pure wave
                    found[phase] = owners[0]
        return found

    def _wave_columns(self) -> Program:
        """`columns`, with each wave a quarter of a turn on as well."""
        turned = [self._graph.derivative(self._slopes[owner], phase) for phase, owner in self.waves.items()]
        return self._with_rest([*(self._slopes[index] for index in self.linear), *turned])

    def _curvatures(self) -> tuple[Program, Floats]:
        """`slopes`, then the second derivatives that are not zero; and where those go in a flattened Hessian."""
        pairs = combinations_with_replacement(range(self.count), 2)
        found = {(i, j): node for i, j in pairs if (node := self._graph.derivative(self._slopes[i], j)) != ZERO}
        places = np.zeros((len(found), self.count, self.count))
        for row, (i, j) in enumerate(found):
            places[row, i, j] = places[row, j, i] = 1
        program = self._graph.program([*self._slopes, self._residual, *found.values()])
        return program, places.reshape(len(found), self.count**2)

    def anchors(self, x: Floats) -> tuple[float, ...]:
        """Each does nothing, as 0 or 1, unless its function of x is far from that."""
        found = []
        for anchor, values in zip(self.centring.anchors, self._anchored([*[0.0] * self.count, *x.T]), strict=True):
            low, high = float(values.min()), float(values.max())
            middle = low / 2 + high / 2 if np.isfinite(high - low) else 0.0
            is_far = abs(middle) > 1.5 * (high - low)
            if anchor.divides:
                found.append(
                    middle if middle > 0 and (is_far or not _USUAL_SIZES[0] < middle < _USUAL_SIZES[1]) else 1.0
                )
            else:
                found.append(middle if is_far else 0.0)
        return tuple(found)

    def features(self, x: Floats, anchors: Sequence[float]) -> list[Floats]:
        found = self._features([*[0.0] * self.count, *x.T, *anchors])
        return [np.ascontiguousarray(each) if np.ndim(each) else np.full(len(x), each) for each in found]  # as 0·x is

    # Between the working parameters and the typed ones.

    @cached_property
    def _to_working(self) -> Program:
        return compiled(self.centring.working, self._variables)

    @cached_property
    def _to_typed(self) -> tuple[Program, Program]:
        graph = Graph(self._variables)
        typed = [graph.of(tree) for tree in self.centring.typed]
        slopes = [graph.derivative(node, index) for node in typed for index in range(self.count)]
        return graph.program(typed), graph.program(slopes)

    def _mapped(self, program: Program, places: Floats, anchors: Sequence[float]) -> Floats:
        mapped = np.empty((len(places), len(program.outputs)))
        for index, values in enumerate(program([*places.T, *[0.0] * self.curve.inputs, *anchors])):
            mapped[:, index] = values
        return mapped

    def working(self, typed: Floats, anchors: Sequence[float]) -> Floats:
        """A row for each row."""
        return self._mapped(self._to_working, typed, anchors)

    def typed(self, working: Floats, anchors: Sequence[float]) -> Floats:
        return self._mapped(self._to_typed[0], working, anchors)

    def typed_slopes(self, working: Floats, anchors: Sequence[float]) -> Floats:
        """∂ typed / ∂ working, at one place."""
        return self._mapped(self._to_typed[1], working[None], anchors).reshape(self.count, self.count)

    @cached_property
    def typed_phases(self) -> list[int]:
        return sorted(phases_of(self.curve.tree, self.count))

    @cached_property
    def as_typed(self) -> tuple[Program, Program]:
        """The curve and its slopes, from the typed parameters and the inputs."""
        graph = Graph(self.count + self.curve.inputs)
        f = graph.of(self.curve.tree)
        return graph.program([f]), graph.program([graph.derivative(f, index) for index in range(self.count)])

    @cached_property
    def typed_linear(self) -> list[int]:
        graph = Graph(self.count + self.curve.inputs)
        slopes = [graph.derivative(graph.of(self.curve.tree), index) for index in range(self.count)]
        return _jointly_linear(graph, slopes, _compared(self.curve.tree, self.count))


def _calls(tree: Expression, functions: Collection[str]) -> Iterator[Call]:
    return (node for node in nodes(tree) if isinstance(node, Call) and node.function in functions)


def _compared(tree: Expression, count: int) -> list[int]:
    """The parameters that stand in a comparison, as k does in x > k. No slope shows what they do there."""
    logic = [operator for operator, binding in BINDING.items() if binding <= COMPARING]
    return [index for index in references(*_calls(tree, logic)) if index < count]


def _jointly_linear(graph: Graph, slopes: Sequence[int], compared: Collection[int]) -> list[int]:
    """As many parameters as can be found in which the curve is jointly linear."""
    singly = [index for index, slope in enumerate(slopes) if index not in compared and not graph.uses(slope, index)]

    def joining(first: int) -> list[int]:
        chosen = [first]
        for index in singly:
            if index != first and not graph.uses(slopes[index], *chosen):
                chosen.append(index)
        return sorted(chosen)

    return max(map(joining, singly), key=len, default=[])


@lru_cache(maxsize=64)
def plan_of(curve: TypedCurve) -> Plan:
    return Plan(curve)
