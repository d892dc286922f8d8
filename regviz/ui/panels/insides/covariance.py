"""Pointing along the plot moves the place whose covariance is shown. A button holds the tuned settings."""

from regviz.queries.fits import Fitted
from regviz.scene import edits
from regviz.scene.settings import CovarianceSettings
from regviz.ui.panels.insides.point_weights import PointWeightControls
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.state.tasks import run_task
from regviz.ui.widgets.controls import button, holder, row
from regviz.ui.widgets.offers import OfferControls
from regviz.ui.widgets.touch import Touch


class CovarianceControls(PointWeightControls):
    def __init__(self, panel: PicturePanel) -> None:
        super().__init__(panel)
        self._offers = OfferControls(self.store, CovarianceSettings.prefix)
        self._hold = button("Hold settings", "Keep the sliders where they are, whatever the points do.", self._keep)
        self._tune = button("Tune all", "Let every slider follow the points again.", self._release)
        self._hold.setObjectName("hold-settings")
        self._tune.setObjectName("tune-settings")
        self.tools = holder(row(self._offers.control("mode")))
        self.foot = holder(row(None, self._hold, self._tune))

    def present(self) -> None:
        self._offers.display({"mode": self.panel.picture.offers["covariance"]})
        model, staging = self.store.document.model, self.store.state.staging
        self._hold.setEnabled(model.traits.fit_chooses)
        self._tune.setEnabled(
            any(getattr(model, name) is not None for name in model.params() if model.follows_data(name))
        )
        if self.foot is not None and staging.in_lesson:
            self.foot.hide()

    def hover(self, plot: int, touch: Touch | None) -> None:
        if self.store.view.settings(CovarianceSettings).mode != "matrix":
            super().hover(plot, touch)

    def _keep(self) -> None:
        fitted = Fitted(self.store.document.model, self.store.document.data)
        with self.store.telling_refusals():
            chosen = run_task(self.panel, "Tuning", lambda: self.panel.engine.answers(fitted).chosen)
            values = {name: float(f"{value:.5g}") for name, value in chosen.items()}
            self.store.apply("Hold settings", lambda d: edits.set_model(d, d.model.with_values(values)))

    def _release(self) -> None:
        model = self.store.document.model
        values = dict.fromkeys(filter(model.follows_data, model.params()))
        self.store.apply("Tune settings", lambda d: edits.set_model(d, d.model.with_values(values)))
