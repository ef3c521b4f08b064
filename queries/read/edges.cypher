// The relationships of a type as columns, for each window of source nodes.
UNWIND $windows AS window
CALL (window) {
  UNWIND window AS source
  MATCH (a)-[r:@type]->(b)
  WHERE id(a) = source
  RETURN collect(source) AS sources, collect(id(b)) AS targets, [@columns] AS columns
}
RETURN sources, targets, columns
