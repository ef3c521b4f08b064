// The relationships on the nodes that netcd made under a label since a run, by type and maker.
MATCH (n@labels)-[r]-()
WHERE n._netcd > $after
RETURN DISTINCT type(r) AS type, r._netcd AS run
