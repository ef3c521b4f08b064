// Delete the relationships of a type that netcd made between two labels, in bounded memory.
MATCH (@source_labels)-[r:@type]->(@target_labels)
WHERE r._netcd IS NOT NULL
CALL (r) { DELETE r } IN TRANSACTIONS OF $batch ROWS
RETURN count(*) AS count
