// The relationships of a type as columns, for each window of source nodes.
// One list holds them all: alone, an empty list would group, and a window without edges give no row.
UNWIND $windows AS window
CALL (window) {
  UNWIND window AS source
  MATCH (a)-[r:@type]->(b)
  WHERE id(a) = source
  RETURN [collect(source), collect(id(b))] + [@columns] AS columns
}
RETURN columns
