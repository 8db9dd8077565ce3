"""Each module yields `cases(folder)`, and perhaps `extras(folder)` such as memory."""
