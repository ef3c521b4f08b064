// Create or update a run record.
MERGE (run:_NetcdRun {id: $id})
SET run += $properties
