// The nodes that are joined to both of two nodes.
// $source (node): One of the two.
// $target (node): The other.
// $type (types) = null: Only along edges of this type.
MATCH (a)-[r]-(n:!(@hidden))
WHERE elementId(a) = $source AND type(r) IN $type
WITH DISTINCT a, n
MATCH (n)-[r]-(b)
WHERE elementId(b) = $target AND type(r) IN $type AND n <> a AND n <> b
RETURN DISTINCT n AS node
ORDER BY node.id
