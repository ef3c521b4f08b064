// The labels at either end of each relationship type, from the server's counts: no scan.
CALL db.schema.visualization() YIELD nodes, relationships
RETURN nodes, relationships
