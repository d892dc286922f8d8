"""Each optimiser's update, as LaTeX."""


def formulas(method: str, decay: bool, penalised: bool) -> tuple[str, str]:
    """The update, and the loss that it lowers."""
    error, alpha = r"(f(x_i) - y_i)\,\phi_i", r"\alpha_t" if decay else r"\alpha"
    total, gram = rf"{{\textstyle\sum}}_i {error}", r"\Phi^\top \Phi" + r" + \lambda D" * penalised
    pull = r" + \tfrac{2\lambda}{n} D \weight" * penalised
    sampled = rf"\weight \leftarrow \weight - {alpha}\, g, \quad g = "
    update = {
        "gradient": rf"\weight \leftarrow \weight - \alpha \nabla J / n, \quad \nabla J = 2 {total}"
        + r" + 2\lambda D \weight" * penalised,
        "stochastic": rf"{sampled} 2 {error}{pull} \approx \nabla J / n",
        "mini-batch": rf"{sampled} \tfrac{{2}}{{m}} {total}{pull} \approx \nabla J / n",
        "newton": rf"\weight \leftarrow \weight - H^{{-1}} \nabla J, \quad H = 2 ({gram})",
        "normal": rf"\weight = ({gram})^{{-1}} \Phi^\top y",
    }[method]
    loss = r"J = {\textstyle\sum}_i (f(x_i) - y_i)^2" + r" + \lambda {\textstyle\sum}_{j \ge 1} \weight_j^2" * penalised
    return update, rf"{loss}, \quad f(x_i) = \weight \cdot \phi_i"
