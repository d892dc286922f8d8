"""Shortcuts to the results of refitting. None defines anything, and each declines what it does not cover.

downdating.py        every fold, by the first of the next six that is accurate for it
kernel_trick.py      with more functions than points, from the points' products
normal_equations.py  with many functions and few folds, from the functions' products
press.py             leave-one-out, from the leverages
woodbury.py          larger folds, by the Woodbury identity
lasso_downdating.py  the same for the lasso, while its signs hold
fold_factors.py      each fold's points as a QR factor, merged as in TSQR
cells.py             those factors for many bases of one input, from one pass over the points
nested_qr.py         every degree, or number of harmonics, from one factor
shared_qr.py         many y at the same x from one factor
"""
