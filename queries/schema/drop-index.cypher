// Drop an index that netcd created.
DROP INDEX @name IF EXISTS
