// Ends node-values or edge-values: take the property away, in bounded memory.
CALL (holder) { REMOVE holder.@name } IN TRANSACTIONS OF $batch ROWS
RETURN count(*) AS count
