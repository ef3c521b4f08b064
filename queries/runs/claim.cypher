// Lock a run's record for this transaction, and tell how far a stage of it has come.
MATCH (run:_NetcdRun {id: $id})
SET run.touched = timestamp()
RETURN run[$stage] AS progress
