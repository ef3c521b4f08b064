// How many nodes netcd made under a label since a run, leaving out those with certain labels.
MATCH (n@labels)
WHERE n._netcd > $after AND none(label IN labels(n) WHERE label IN $except)
RETURN count(n) AS count
