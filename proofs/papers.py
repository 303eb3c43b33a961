"""The two papers, and how a place in each is cited."""

from symgeo import Section


def kl_paper(place: str) -> str:
    return f"Information-Geometric Decomposition, {place}"


def risk_paper(place: str) -> str:
    return f"Worked Risk Comparisons, {place}"


section = Section(
    "The two papers",
    "The first paper is G. Kim, “Information-Geometric Decomposition of Generalization Error in Unsupervised Learning”,"
    " arXiv:2604.12340v1. The second is “Worked Risk Comparisons Across Covariance Models”, which names no author and"
    " does not number its equations. Each is cited by the first words of its title. A claim with no source is a lemma"
    " or an addition.\n\n"
    "The main results of both papers stand. The decomposition (`three-term`) needs a condition on the projection that"
    " the first paper leaves out. Its cutoff at the floor is a local optimum (`local-minimum`), and the global one only"
    " below the collapse threshold (`interior`). Collapse ends again at a floor above 1 (`collapse-corrected`), and the"
    " closing conjecture on spikes fails locally (`cutoff-any-covariance`). The risk formula of the second paper"
    " (`risk-theorem`) and all its worked figures are right.",
)
