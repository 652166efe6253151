"""A model and a labelled set → `results`, and from them the figures, the paper's table and the HTML page."""
