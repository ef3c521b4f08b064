// Set properties or labels on nodes. An internal id can pass to a new node, so label and key are
// checked too; `n:Label` would turn the planner from the seek by id to a slower index.
UNWIND range(0, size($ids) - 1) AS i
MATCH (n)
WHERE id(n) = $ids[i] AND ($label = '' OR $label IN labels(n)) AND @key = $keys[i]
SET @assignments
RETURN count(n) AS count
