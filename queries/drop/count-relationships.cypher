// How many relationships of a type netcd made.
MATCH ()-[r:@type]->()
WHERE r._netcd IS NOT NULL
RETURN count(r) AS count
