// The nodes with the highest values of a score.
// $score (property) = pagerank: The property that holds the score.
// $label (label) = null: Only nodes with this label.
// $limit (count) = 10: How many.
MATCH (n:!(@hidden))
WHERE n[$score] IS NOT NULL AND ($label IS NULL OR $label IN labels(n))
RETURN n AS node, n[$score] AS score
ORDER BY score DESC, n.id
LIMIT $limit
