"""The parts of the page. Each is built once, and has a `redraw` that follows the workbench."""
