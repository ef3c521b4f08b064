// The relationships of a type as columns, for each window of source nodes, with their own ids.
UNWIND $windows AS window
CALL (window) {
  UNWIND window AS source
  MATCH (a)-[r:@type]->(b)
  WHERE id(a) = source
  RETURN collect(source) AS sources, collect(id(b)) AS targets, collect(id(r)) AS ids,
    [@columns] AS columns
}
RETURN sources, targets, [ids] + columns AS columns
