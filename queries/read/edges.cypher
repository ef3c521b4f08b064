// The relationships of a type from some nodes, as columns.
// One list holds them all: alone, an empty list would group, and nodes without edges give no row.
UNWIND $sources AS source
MATCH (a)-[r:@type]->(b)
WHERE id(a) = source
RETURN [collect(source), collect(id(b))] + [@columns] AS columns
