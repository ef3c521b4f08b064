// The nodes with neighbours in the most other communities.
// $property (property) = community: The property that holds a community, or a list of them.
// $type (types) = null: Only along edges of this type.
// $limit (count) = 10: How many.
MATCH (n:!(@hidden))-[r]-(other:!(@hidden))
WHERE type(r) IN $type
UNWIND [] + other[$property] AS theirs
WITH n, other, theirs WHERE NOT theirs IN [] + n[$property]
RETURN n AS node, n[$property] AS community,
       count(DISTINCT theirs) AS other_communities, count(DISTINCT other) AS neighbors
ORDER BY other_communities DESC, neighbors DESC, node.id
LIMIT $limit
