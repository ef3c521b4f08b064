// A user's query, with its rows as columns. An end becomes an internal id if it is a node, text if
// it is a key, NaN if it is null, and false otherwise. The map hides its type from the planner.
CALL () {
@query
}
WITH {source: @source, target: @target} AS `netcd ends`, [@values] AS `netcd values`
WITH `netcd ends`.source AS a, `netcd ends`.target AS b, `netcd values` AS row
RETURN
  collect(CASE WHEN a IS NULL THEN NaN WHEN a IS :: NODE THEN id(a) ELSE coalesce(toStringOrNull(a), false) END) AS sources,
  collect(CASE WHEN b IS NULL THEN NaN WHEN b IS :: NODE THEN id(b) ELSE coalesce(toStringOrNull(b), false) END) AS targets,
  [@columns] AS columns
