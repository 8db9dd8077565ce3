"""The browser page. `launch` serves it, and only that, `routes` and `views` need NiceGUI."""
