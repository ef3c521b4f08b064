// The property names on the first $limit relationships of a type.
MATCH ()-[r:@type]->()
WITH r LIMIT $limit
UNWIND keys(r) AS property
RETURN collect(DISTINCT property) AS properties
