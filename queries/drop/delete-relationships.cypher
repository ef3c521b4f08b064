// Delete the relationships of a type that one run made, in bounded memory.
MATCH ()-[r:@type]->()
WHERE r._netcd = $run
CALL (r) { DELETE r } IN TRANSACTIONS OF $batch ROWS
RETURN count(*) AS count
