// The relationships on the nodes that netcd made under a label, by type and by who made them.
MATCH (n@labels)-[r]-()
WHERE n._netcd IS NOT NULL
RETURN DISTINCT type(r) AS type, r._netcd IS NOT NULL AS ours
