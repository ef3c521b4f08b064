// Delete the nodes that netcd made under a label since a run. Not DETACH: what is left is not ours.
MATCH (n@labels)
WHERE n._netcd > $after AND none(label IN labels(n) WHERE label IN $except)
CALL (n) { DELETE n } IN TRANSACTIONS OF $batch ROWS
RETURN count(*) AS count
