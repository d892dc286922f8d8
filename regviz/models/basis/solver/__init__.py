"""One fit: the points become a QR factor, the factor a problem, and the problem a solution.

factors.py, svd.py  the factorisations in floats
problem.py          the spectrum, from which ridge follows
penalised.py        a solution under any penalty, and the path of them
sparse.py           the lasso: by bordering.py where that proves sure, else by lasso.py, else in Decimals
precise.py          ill conditioned powers, on decimals.py
refinement.py       the last digits of coefficients, on double_double.py
rounding.py         whether rounding decides a fit
"""
