// The nodes within some hops of a node, nearest first, whichever way the edges run.
// $node (node): The node in the middle.
// $hops (count) = 1: How far to go.
// $type (types) = null: Only along edges of this type.
// $limit (count) = 1000: How many at most.
MATCH (start)
WHERE elementId(start) = $node
MATCH path = (start)-[*0..@hops]-(n)
WHERE all(r IN relationships(path) WHERE type(r) IN $type)
  AND none(stop IN nodes(path) WHERE stop:@hidden)
WITH n, min(length(path)) AS distance
WHERE distance > 0
RETURN n AS node, distance
ORDER BY distance, n.id
LIMIT $limit
