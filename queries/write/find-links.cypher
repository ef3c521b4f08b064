// The relationships of a type that netcd made from the given nodes.
UNWIND $ids AS source
MATCH (a)-[r:@type]->()
WHERE id(a) = source AND r._netcd IS NOT NULL
RETURN collect(id(r)) AS ids
