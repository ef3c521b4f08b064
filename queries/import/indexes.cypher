// How many indexes there are, beyond those of a new database and that of the writers' lock.
SHOW INDEXES YIELD type, labelsOrTypes
WHERE type <> 'LOOKUP' AND labelsOrTypes <> [$lock]
RETURN count(*) AS count
