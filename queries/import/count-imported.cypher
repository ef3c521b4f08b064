// How many of one run's relationships of a type are still there.
MATCH ()-[r:@type]->()
WHERE r._netcd = $run
RETURN count(r) AS count
