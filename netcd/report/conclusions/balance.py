"""Whether a signed network is more balanced than chance, and how well it divides into camps."""

from netcd.core.plurals import counted
from netcd.report.wording import share
from netcd.results.balance import Balance

_LEVEL = 0.05


def of_balance(result: Balance) -> str:
    details = result.details
    if not details["negative_pairs"]:
        return "no pair has a negative tie, so the network is trivially balanced"
    two, several = (
        f"{'' if details[f'{name}_exact'] else 'at most '}{details[name]:,}"
        for name in ("frustration_two", "frustration_any")
    )
    camps = (
        f"the best two camps break {two} of {counted(details['pairs'], 'tie')}, "
        f"and any number of camps {several}"
    )
    if not details["triangles"]:
        return f"there are no triangles; {camps}"
    row = result.frame.row(0, named=True)
    if 1 / (1 + details["samples"]) > _LEVEL:
        verdict = "the samples are too few to rule out chance"
    elif row["p"] > _LEVEL:
        verdict = "chance can explain the network's balance"
    else:
        verdict = f"the network is {'more' if row['z'] > 0 else 'less'} balanced than chance"
    return (
        f"{verdict}: {share(row['observed'])} of {counted(details['triangles'], 'triangle')}, "
        f"against {share(row['mean'])} with shuffled signs (p = {row['p']:.2g}); {camps}"
    )
