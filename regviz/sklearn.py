"""Any regviz model as a scikit-learn estimator. Only this module needs scikit-learn."""

from typing import Any, Self

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from regviz.arrays import Floats
from regviz.models.base import Model
from regviz.models.basis import Linear


class Regressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """The model's parameters are the estimator's: GridSearchCV(Regressor(Polynomial()), {"degree": [1, 2]}).

    As scikit-learn expects, centres, knots and scaling come from each training set. To keep them the same
    in every fold, as regviz does, pass `model.resolve(x)`.
    """

    def __init__(self, model: Model = Linear()) -> None:  # noqa: B008  # a model is immutable
        self.model = model

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {
            "model": self.model,
            **(self.model.values() if deep and isinstance(self.model, Model) else {}),
        }

    def set_params(self, **params: Any) -> Self:
        self.model = params.pop("model", self.model)
        changed = {name.removeprefix("model__"): value for name, value in params.items()}
        if changed:
            self.model = self.model.with_values(changed)
        return self

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.fit_ = self.model.fit(*validate_data(self, X, y, y_numeric=True))
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self.fit_.predict(validate_data(self, X, reset=False))
