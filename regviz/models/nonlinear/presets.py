"""The usual curves of a laboratory."""

from regviz.params import Preset

PRESETS = {
    "exponential": Preset("Exponential", "a*exp(k*x)"),
    "decay": Preset("Decay to a level", "a*exp(-k*x) + c"),
    "power": Preset("Power law", "a*x^b"),
    "logistic": Preset("Logistic", "c + a/(1 + exp(-k*(x - m)))"),
    "michaelis-menten": Preset("Michaelis–Menten", "a*x/(b + x)"),
    "peak": Preset("Gaussian peak", "a*exp(-(x - m)^2/(2*s^2)) + c"),
    "sinusoid": Preset("Sinusoid", "a*sin(2*pi*x/T + p) + c"),
}
