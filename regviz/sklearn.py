"""Any regviz model as a scikit-learn estimator. Only this module needs scikit-learn."""

from typing import Any, Self

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.base import Model
from regviz.models.basis import Linear
from regviz.models.naming import Naming


class Regressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """The model's parameters are the estimator's: GridSearchCV(Regressor(Polynomial()), {"degree": [1, 2]}).

    As scikit-learn expects, centres, knots and scaling come from each training set. To keep them the same
    in every fold, as regviz does, pass `model.resolve(x)`. With no model it fits `Linear()`.
    """

    def __init__(self, model: Model | None = None) -> None:  # scikit-learn allows only plain values as defaults
        self.model = model

    @property
    def _model(self) -> Model:
        return Linear() if self.model is None else self.model

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {
            "model": self.model,
            **(self._model.values() if deep and isinstance(self._model, Model) else {}),
        }

    def set_params(self, **params: Any) -> Self:
        self.model = params.pop("model", self.model)
        changed = {name.removeprefix("model__"): value for name, value in params.items()}
        if changed:
            self.model = self._model.with_values(changed)
        return self

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        inputs, outputs = validate_data(self, X, y, y_numeric=True)
        fit = self._model.with_naming(Naming.of(X, y, inputs.shape[1])).fit(inputs, outputs, sample_weight)
        if not len(fit.y):
            raise InputError("Every sample_weight is zero, which leaves no row to fit.")
        self.fit_ = fit
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self.fit_.predict(validate_data(self, X, reset=False))
