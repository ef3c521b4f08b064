// A few of the nodes that have a display name, an `id` under no constraint, or an element id.
MATCH (n:!(_NetcdRun|_NetcdManifest))
WHERE $name IN [@name, toStringOrNull(n.id), elementId(n)]
  AND none(label IN labels(n) WHERE label IN $hidden)
RETURN n
LIMIT 5
