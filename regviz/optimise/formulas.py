"""Each optimiser's update, as LaTeX."""


def formulas(method: str, decay: bool, penalised: bool) -> tuple[str, str]:
    """The update, and the loss that it lowers."""
    error, alpha = r"(f(x_i) - y_i)\,\phi_i", r"\alpha_t" if decay else r"\alpha"
    total, gram = rf"{{\textstyle\sum}}_i {error}", r"\Phi^\top \Phi" + r" + \lambda D" * penalised
    pull = r" + \tfrac{2\lambda}{n} \theta" * penalised
    sampled = rf"w \leftarrow w - {alpha}\, g, \quad g = "
    update = {
        "gradient": rf"w \leftarrow w - \alpha \nabla J / n, \quad \nabla J = 2 {total}"
        + r" + 2\lambda\theta" * penalised,
        "stochastic": rf"{sampled} 2 {error}{pull} \approx \nabla J / n",
        "mini-batch": rf"{sampled} \tfrac{{2}}{{m}} {total}{pull} \approx \nabla J / n",
        "newton": rf"w \leftarrow w - H^{{-1}} \nabla J, \quad H = 2 ({gram})",
        "normal": rf"w = ({gram})^{{-1}} \Phi^\top y",
    }[method]
    loss = r"J = {\textstyle\sum}_i (f(x_i) - y_i)^2" + r" + \lambda {\textstyle\sum}_j \theta_j^2" * penalised
    return update, rf"{loss}, \quad f(x_i) = w \cdot \phi_i"
