"""Shortcuts for a Gaussian process. Each gives the numbers of `dense.py`, to rounding, or declines.

| File | Covers | Costs, for n places |
|---|---|---|
| `block_inverse` | All the folds, at fixed settings | n³, once |
| `cosine_series` | One input and a smooth kernel | n m², for m waves |
| `state_space` | The evidence, for one input and a Matérn kernel | n |
| `tridiagonal` | The evidence at many levels of noise | One reduction for them all |
| `warm_folds` | Tuning in each fold | A few Newton steps from the full fit's peaks |
"""
