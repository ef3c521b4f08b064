// Wait for other writers. Under a uniqueness constraint, MERGE locks the name until its transaction
// ends; that transaction is rolled back, so the node is never stored.
MERGE (lock:_NetcdLock {lock: 'writer'})
SET lock.touched = timestamp()
