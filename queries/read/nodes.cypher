// The nodes of a label as columns, a window at a time. No column may hold null, which collect() drops.
MATCH (n@labels)
WHERE id(n) / $window % $shares = $share AND (NOT $unlabelled OR size(labels(n)) = 0)
WITH id(n) / $window AS window, collect(id(n)) AS ids, collect(@key) AS keys, [@columns] AS columns
RETURN ids, keys, columns
