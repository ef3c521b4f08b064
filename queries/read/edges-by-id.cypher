// The relationships of a type within a range of ids, in the columns of `read/edges`.
MATCH (a)-[r:@type]->(b)
WHERE id(r) IN range($first, $last)
RETURN [collect(id(a)), collect(id(b))] + [@columns] AS columns
