"""The trusted core: the only code that issues `proved` or `refuted`. Rules check and never search."""
