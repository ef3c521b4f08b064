// The nodes of a label as columns, a window at a time.
MATCH (x@labels)
WHERE id(x) / $window % $shares = $share AND (NOT $unlabelled OR size(labels(x)) = 0)
WITH id(x) / $window AS window, collect(x) AS found
RETURN [@columns] AS columns
