// The edges between communities, first those that have the fewest others beside them.
// $property (property) = community: The property that holds a community, or a list of them.
// $type (types) = null: Only edges of this type.
// $limit (count) = 1000: How many at most.
MATCH (a:!(@hidden))-[r]->(b:!(@hidden))
WHERE type(r) IN $type
WITH r, [] + a[$property] AS ours, [] + b[$property] AS theirs
WHERE ours[0] <> theirs[0] AND none(shared IN ours WHERE shared IN theirs)
WITH CASE WHEN ours[0] < theirs[0] THEN [ours[0], theirs[0]]
          ELSE [theirs[0], ours[0]] END AS pair, collect(r) AS edges
UNWIND edges AS r
WITH startNode(r) AS source, endNode(r) AS target, size(edges) AS edges_between
RETURN source, target, source[$property] AS source_community,
       target[$property] AS target_community, edges_between
ORDER BY edges_between, source.id, target.id
LIMIT $limit
