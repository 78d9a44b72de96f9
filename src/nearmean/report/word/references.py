"""The works that a paper may cite, and which sentence cites which. Lists follow GB/T 7714-2015 and APA 7."""

from dataclasses import dataclass, field, replace
from typing import Literal

from nearmean.wording import Phrase, Text, evidence
from nearmean.wording.report import paper, procedure, stages


@dataclass(frozen=True)
class Work:
    authors: str
    """As "Lloyd, S. P.; Other, A."."""
    year: int
    title: str
    venue: str
    """The journal or the proceedings. A book has none."""
    pages: str = ""
    volume: int | None = None
    issue: int | None = None
    publisher: tuple[str, str] = ("", "")
    """The city and the name, for proceedings and books."""

    @property
    def kind(self) -> Literal["J", "C", "M"]:
        return "J" if self.volume else "C" if self.venue else "M"

    @property
    def _names(self) -> list[list[str]]:
        return [author.split(", ") for author in self.authors.split("; ")]

    @property
    def _number(self) -> str:
        return f"({self.issue})" if self.issue else ""

    @property
    def author_year(self) -> str:
        surnames = [surname for surname, _ in self._names]
        return f"{' & '.join(surnames) if len(surnames) < 3 else f'{surnames[0]} et al.'}, {self.year}"

    @property
    def apa(self) -> tuple[str, str, str]:
        """The middle piece is set in italics."""
        *others, last = self.authors.split("; ")
        head, pages = (
            f"{''.join(f'{one}, ' for one in others)}{'& ' * bool(others)}{last} ({self.year}). ",
            self.pages.replace("-", "–"),
        )
        if self.kind == "J":
            return f"{head}{self.title}. ", f"{self.venue}, {self.volume}", f"{self._number}, {pages}."
        if self.kind == "C":
            return f"{head}{self.title}. In ", self.venue, f" (pp. {pages}). {self.publisher[1]}."
        return head, self.title, f". {self.publisher[1]}."

    @property
    def gb(self) -> str:
        authors = ", ".join(
            f"{surname.upper()} {initials.replace('.', '')}" for surname, initials in self._names
        )
        head, imprint = f"{authors}. {self.title}[{self.kind}]", f"{': '.join(self.publisher)}, {self.year}"
        if self.kind == "J":
            return f"{head}. {self.venue}, {self.year}, {self.volume}{self._number}: {self.pages}."
        return (
            f"{head}//{self.venue}. {imprint}: {self.pages}." if self.kind == "C" else f"{head}. {imprint}."
        )


# fmt: off
_ROYAL = "Journal of the Royal Statistical Society: Series B"
_MACQUEEN = Work(
    "MacQueen, J.", 1967, "Some methods for classification and analysis of multivariate observations",
    "Proceedings of the Fifth Berkeley Symposium on Mathematical Statistics and Probability", "281-297",
    publisher=("Berkeley", "University of California Press"),
)
CITED: dict[Phrase, Work] = {
    paper.K_MEANS: _MACQUEEN,
    procedure.ITERATION["macqueen"]: _MACQUEEN,
    procedure.ITERATION["lloyd"]: Work(
        "Lloyd, S. P.", 1982, "Least squares quantization in PCM",
        "IEEE Transactions on Information Theory", "129-137", 28, 2,
    ),
    procedure.ITERATION["hartigan"]: Work(
        "Hartigan, J. A.", 1975, "Clustering algorithms", "", publisher=("New York", "Wiley"),
    ),
    stages.SENTENCES["k-means++"]: Work(
        "Arthur, D.; Vassilvitskii, S.", 2007, "k-means++: The advantages of careful seeding",
        "Proceedings of the Eighteenth Annual ACM-SIAM Symposium on Discrete Algorithms", "1027-1035",
        publisher=("Philadelphia", "Society for Industrial and Applied Mathematics"),
    ),
    stages.SENTENCES["farthest"]: Work(
        "Gonzalez, T. F.", 1985, "Clustering to minimize the maximum intercluster distance",
        "Theoretical Computer Science", "293-306", 38,
    ),
    stages.SENTENCES["swap"]: Work(
        "Fränti, P.", 2018, "Efficiency of random swap clustering", "Journal of Big Data", "13", 5,
    ),
    stages.SENTENCES["exact"]: Work(
        "Wang, H.; Song, M.", 2011,
        "Ckmeans.1d.dp: Optimal k-means clustering in one dimension by dynamic programming",
        "The R Journal", "29-33", 3, 2,
    ),
    stages.SENTENCES["grow"]: Work(
        "Boley, D.", 1998, "Principal direction divisive partitioning",
        "Data Mining and Knowledge Discovery", "325-344", 2, 4,
    ),
    stages.SENTENCES["split-merge"]: Work(
        "Ward, J. H.", 1963, "Hierarchical grouping to optimize an objective function",
        "Journal of the American Statistical Association", "236-244", 58, 301,
    ),
    procedure.FILLED["skip"]: Work(
        "Chi, J. T.; Chi, E. C.; Baraniuk, R. G.", 2016,
        "k-POD: A method for k-means clustering of missing data",
        "The American Statistician", "91-99", 70, 1,
    ),
    procedure.WHITENED: Work(
        "Friedman, H. P.; Rubin, J.", 1967, "On some invariant criteria for grouping data",
        "Journal of the American Statistical Association", "1159-1178", 62, 320,
    ),
    procedure.SCALED["clr"]: Work(
        "Aitchison, J.", 1982, "The statistical analysis of compositional data", _ROYAL, "139-160", 44, 2,
    ),
    procedure.ZEROS_REPLACED: Work(
        "Martín-Fernández, J. A.; Barceló-Vidal, C.; Pawlowsky-Glahn, V.", 2003,
        "Dealing with zeros and missing values in compositional data sets using nonparametric imputation",
        "Mathematical Geology", "253-278", 35, 3,
    ),
    procedure.DISTANCE["cosine"]: Work(
        "Dhillon, I. S.; Modha, D. S.", 2001,
        "Concept decompositions for large sparse text data using clustering",
        "Machine Learning", "143-175", 42, 1,
    ),
    procedure.TRIMMED: Work(
        "Cuesta-Albertos, J. A.; Gordaliza, A.; Matrán, C.", 1997,
        "Trimmed k-means: An attempt to robustify quantizers", "The Annals of Statistics", "553-576", 25, 2,
    ),
    paper.SILHOUETTE: Work(
        "Rousseeuw, P. J.", 1987,
        "Silhouettes: A graphical aid to the interpretation and validation of cluster analysis",
        "Journal of Computational and Applied Mathematics", "53-65", 20,
    ),
    paper.CALINSKI_HARABASZ: Work(
        "Caliński, T.; Harabasz, J.", 1974, "A dendrite method for cluster analysis",
        "Communications in Statistics", "1-27", 3, 1,
    ),
    paper.DAVIES_BOULDIN: Work(
        "Davies, D. L.; Bouldin, D. W.", 1979, "A cluster separation measure",
        "IEEE Transactions on Pattern Analysis and Machine Intelligence", "224-227", 1, 2,
    ),
    paper.GAP: Work(
        "Tibshirani, R.; Walther, G.; Hastie, T.", 2001,
        "Estimating the number of clusters in a data set via the gap statistic", _ROYAL, "411-423", 63, 2,
    ),
    evidence.RESAMPLED: Work(
        "Hennig, C.", 2007, "Cluster-wise assessment of cluster stability",
        "Computational Statistics & Data Analysis", "258-271", 52, 1,
    ),
    paper.ARI: Work(
        "Hubert, L.; Arabie, P.", 1985, "Comparing partitions", "Journal of Classification", "193-218", 2, 1,
    ),
    evidence.RELAXATION: Work(
        "De Rosa, A.; Khajavirad, A.", 2022, "The ratio-cut polytope and K-means clustering",
        "SIAM Journal on Optimization", "173-203", 32, 1,
    ),
}
# fmt: on


@dataclass
class Bibliography:
    works: list[Work] = field(default_factory=list)
    """In the order in which they were first cited."""

    def cite(self, text: Text) -> Text:
        """The text with its citations filled in, those of the texts among its values too."""
        values = {name: self._cite_value(value) for name, value in text.values.items()}
        if work := CITED.get(text.phrase):
            if work not in self.works:
                self.works.append(work)
            source = {"author_year": work.author_year, "number": self.works.index(work) + 1}
            values |= {"@cite": paper.CITATION(**source), "@cite inside": paper.CITATION_INSIDE(**source)}
        return replace(text, values=values)

    def _cite_value(self, value: object) -> object:
        if isinstance(value, list | tuple):
            return list(map(self._cite_value, value))
        return self.cite(value) if isinstance(value, Text) else value
