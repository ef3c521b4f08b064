// Delete the nodes that netcd made under a label. Not DETACH: a relationship left on one is not ours.
MATCH (n@labels)
WHERE n._netcd IS NOT NULL
CALL (n) { DELETE n } IN TRANSACTIONS OF $batch ROWS
RETURN count(*) AS count
