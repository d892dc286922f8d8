def scripted(model, x, y, weights):
    """What a resolved model's own script fits."""
    script, variables = model.script(x.shape[1]), {}
    exec("\n".join(("import numpy as np", *script.imports, script.body)), variables)
    return variables["fit"](x, y, weights)
