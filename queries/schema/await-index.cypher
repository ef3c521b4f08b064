// Wait, for up to a week, until an index can be queried.
CALL db.awaitIndex($name, 604800)
