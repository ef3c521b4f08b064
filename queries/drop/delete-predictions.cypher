// Delete the predicted links on the nodes that netcd made under a label since a run.
MATCH (n@labels)-[r]-()
WHERE n._netcd > $after AND r._netcd IN $runs
WITH DISTINCT r
CALL (r) { DELETE r } IN TRANSACTIONS OF $batch ROWS
RETURN count(*) AS count
