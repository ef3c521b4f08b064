// Ends node-values or edge-values: the values by key space or type.
RETURN place, collect(holder.@name) AS values
