// Those who share works with an author (or films with an actor), the most shared first.
// $node (node): The author.
// $type (types) = null: The type of the edges between authors and works.
// $limit (count) = 100: How many at most.
MATCH (author)-[wrote]-(work:!(@hidden))-[also]-(other:!(@hidden))
WHERE elementId(author) = $node AND other <> author
  AND type(wrote) IN $type AND type(also) = type(wrote)
  AND any(label IN labels(other) WHERE label IN labels(author))
  AND labels(work) <> labels(author)
RETURN other AS node, count(DISTINCT work) AS works
ORDER BY works DESC, node.id
LIMIT $limit
