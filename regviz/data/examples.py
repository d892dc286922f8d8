"""Published measurements that ship with the app."""

from dataclasses import dataclass

from regviz.assets import RESOURCES
from regviz.data import tables


@dataclass(frozen=True)
class Example:
    title: str
    source: str
    file: str
    inputs: tuple[int, ...] = (0,)
    output: int = 1
    model: str = "ols"
    settings: tuple[tuple[str, float | bool | str], ...] = ()
    panels: tuple[str, ...] = ()  # what to show beside it, if not what is showing already
    label: str | None = None
    where: str | None = None

    def table(self) -> "tables.Table":
        return tables.read_table(RESOURCES / "examples" / self.file)


EXAMPLES = {
    "cars": Example("Stopping distances of cars", "Ezekiel 1930, Methods of Correlation Analysis", "cars.csv"),
    "old-faithful": Example(
        "Old Faithful eruptions", "Härdle 1991; Azzalini and Bowman 1990", "old-faithful.csv", model="kernel"
    ),
    "engel": Example("Engel’s food spending", "Engel 1857, via Koenker and Bassett 1982", "engel.csv"),
    "phone-calls": Example(
        "Belgian phone calls", "Rousseeuw and Leroy 1987, Robust Regression and Outlier Detection", "phone-calls.csv"
    ),
    "mauna-loa": Example(
        "CO₂ at Mauna Loa",
        "Keeling and Whorf, Scripps Institution of Oceanography",
        "mauna-loa.csv",
        model="polynomial",
        settings=(("degree", 2),),
    ),
    **{
        f"anscombe-{index + 1}": Example(
            f"Anscombe’s quartet, {numeral}",
            "Anscombe 1973, The American Statistician 27",
            "anscombe.csv",
            (index,),
            index + 4,
        )
        for index, numeral in enumerate(("I", "II", "III", "IV"))
    },
    "mammals": Example(
        "Mammals’ brains and bodies", "Allison and Cicchetti 1976, Science 194", "mammals.csv", (1,), 2, label="species"
    ),
    "penguins": Example(
        "Penguins’ bills", "Gorman, Williams and Fraser 2014, Palmer Station LTER", "penguins.csv", (1,), 2
    ),
    "puromycin": Example(
        "Puromycin and an enzyme’s rate",
        "Treloar 1974, via Bates and Watts 1988",
        "puromycin.csv",
        model="nonlinear",
        settings=(("formula", "michaelis-menten"),),
        where="state == 'treated'",
    ),
    "motorcycle": Example("A motorcycle crash test", "Silverman 1985, JRSS B 47", "motorcycle.csv", model="spline"),
    "cherry-trees": Example(
        "Cherry trees (two inputs)",
        "Meyer 1953; Atkinson 1985",
        "cherry-trees.csv",
        (0, 1),
        2,
        panels=("coefficients", "diagnostics"),
    ),
    "longley": Example(
        "Longley’s economy (six inputs)",
        "Longley 1967, JASA 62",
        "longley.csv",
        (1, 2, 3, 4, 5, 6),
        0,
        "ridge",
        (("standardize", True), ("penalty", 0.1)),
        ("coefficients", "diagnostics"),
    ),
}
