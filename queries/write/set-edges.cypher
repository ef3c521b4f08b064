// Set a property on relationships. An id can pass to a new one, so type and ends are checked too.
UNWIND range(0, size($ids) - 1) AS i
MATCH (a)-[r]->(b)
WHERE id(r) = $ids[i] AND type(r) = $type
  AND ($source_label = '' OR $source_label IN labels(a)) AND @source_key = $source_keys[i]
  AND ($target_label = '' OR $target_label IN labels(b)) AND @target_key = $target_keys[i]
SET r.@name = $values[i]
RETURN count(r) AS count
