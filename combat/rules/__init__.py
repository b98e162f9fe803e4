"""The rules as pure Python: facts, tables and dice in, a result out."""
