// The members of one community, the best connected first.
// $community (text): The community's number or name.
// $property (property) = community: The property that holds a community, or a list of them.
// $label (label) = null: Only nodes with this label.
// $type (types) = null: Count only edges of this type.
// $limit (count) = 1000: How many at most.
MATCH (n:!(@hidden))
WHERE any(its IN [] + n[$property] WHERE toStringOrNull(its) = $community)
  AND ($label IS NULL OR $label IN labels(n))
RETURN n AS node, COUNT { (n)-[r]-(:!(@hidden)) WHERE type(r) IN $type } AS edges
ORDER BY edges DESC, n.id
LIMIT $limit
