// One path with the fewest edges between two nodes, a row for each step.
// $source (node): Where it starts.
// $target (node): Where it ends.
// $directed (boolean) = false: Follow edges only the way they are stored.
// $type (types) = null: Only along edges of this type.
MATCH (a), (b)
WHERE elementId(a) = $source AND elementId(b) = $target
CALL (a, b) {
  WITH a, b WHERE $directed
  MATCH path = shortestPath((a)-[*0..]->(b))
  WHERE all(r IN relationships(path) WHERE type(r) IN $type)
    AND none(stop IN nodes(path) WHERE stop:@hidden)
  RETURN path
  UNION ALL
  WITH a, b WHERE NOT $directed
  MATCH path = shortestPath((a)-[*0..]-(b))
  WHERE all(r IN relationships(path) WHERE type(r) IN $type)
    AND none(stop IN nodes(path) WHERE stop:@hidden)
  RETURN path
}
UNWIND range(0, length(path)) AS step
RETURN step, nodes(path)[step] AS node,
       CASE WHEN step > 0 THEN type(relationships(path)[step - 1]) END AS via
