"""One module for each section of the page. A module's docstring is its heading and method."""
