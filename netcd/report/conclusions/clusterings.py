"""What a clustering by density found, and what it left as noise."""

from netcd.core.plurals import counted
from netcd.report.conclusions.groups import of_clusters
from netcd.results import DensityClusters


def of_density(result: DensityClusters) -> str:
    noise = result.values.null_count()
    return of_clusters(result) + f"; the noise holds {counted(noise, 'node')}" * bool(noise)
