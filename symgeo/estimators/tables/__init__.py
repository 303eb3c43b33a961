"""Reading a table of measurements as people save it: a guess is reported, and an ambiguity is an error."""
