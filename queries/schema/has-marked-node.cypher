// Whether netcd created any of the nodes of a label.
RETURN EXISTS { MATCH (n@labels) WHERE n._netcd IS NOT NULL } AS found
