// The run records, oldest first.
MATCH (run:_NetcdRun)
RETURN properties(run) AS run
ORDER BY run.id
