// The property names on the first $limit nodes of a label.
MATCH (n@labels)
WHERE NOT n:_NetcdRun
WITH n LIMIT $limit
UNWIND keys(n) AS property
RETURN collect(DISTINCT property) AS properties
