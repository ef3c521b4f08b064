// Create nodes, marked with the run that made them.
UNWIND range(0, size($keys) - 1) AS i
CREATE (n@labels {@key_property: $keys[i], _netcd: $run@properties})
RETURN count(n) AS count
