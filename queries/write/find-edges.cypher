// The relationships of a type as columns, for each window of source nodes, with their own ids.
UNWIND $windows AS window
CALL (window) {
  UNWIND window AS source
  MATCH (a)-[r:@type]->(b)
  WHERE id(a) = source
  RETURN [collect(source), collect(id(b)), collect(id(r))] + [@columns] AS columns
}
RETURN columns
