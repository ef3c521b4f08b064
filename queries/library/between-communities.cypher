// The edges between communities, first those that have the fewest others beside them.
// $property (property) = community: The property that holds communities.
// $type (types) = null: Only edges of this type.
// $limit (count) = 1000: How many at most.
MATCH (a:!(@hidden))-[r]->(b:!(@hidden))
WHERE type(r) IN $type AND a[$property] <> b[$property]
WITH CASE WHEN a[$property] < b[$property] THEN [a[$property], b[$property]]
          ELSE [b[$property], a[$property]] END AS pair, collect(r) AS edges
UNWIND edges AS r
WITH startNode(r) AS source, endNode(r) AS target, size(edges) AS edges_between
RETURN source, target, source[$property] AS source_community,
       target[$property] AS target_community, edges_between
ORDER BY edges_between, source.id, target.id
LIMIT $limit
