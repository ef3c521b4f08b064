"""Whether like joins like."""

from netcd.report.wording import quoted, share
from netcd.results.mixing import Mixing

_SLIGHT = 0.1


def of_mixing(result: Mixing) -> str:
    by, matrix = quoted(result.details["by"]), result.matrix
    if (r := result.details.get("assortativity")) is None:
        return f"{by} does not vary between edges, so assortativity is undefined"
    if abs(r) < _SLIGHT:
        found = f"{by} has little bearing on which nodes are joined"
    else:
        found = f"edges tend to join nodes that {'are alike' if r > 0 else 'differ'} in {by}"
    found += f" (assortativity {r:z.2f})"
    if result.groups is None:
        return found
    within, expected = matrix.trace(), matrix.sum(axis=0) @ matrix.sum(axis=1)
    whole = "the weight lies" if result.network.weighted else "the edges lie"
    return f"{found}: {share(within)} of {whole} within groups, against {share(expected)} by chance"
