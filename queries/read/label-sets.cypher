// The sets of labels on the nodes with these internal ids, and how many nodes have each.
UNWIND $ids AS wanted
MATCH (n)
WHERE id(n) = wanted
RETURN labels(n) AS labels, count(*) AS count
