"""Shortcuts to the results of refitting. None defines anything, and each declines what it does not cover.

downdating.py        every fold from the fit to all points, by one of the next three
press.py             leave-one-out, from the leverages
woodbury.py          larger folds, by the Woodbury identity
lasso_downdating.py  the same for the lasso, while its signs hold
fold_factors.py      each fold's points as a QR factor, merged as in TSQR
cholesky_qr.py       such a factor from the normal equations
nested_qr.py         every degree of a polynomial from one factor
shared_qr.py         many y at the same x from one factor
"""
