"""One module a way to fit a category's scorer, over a shared `matrix` and `validation`. These need scikit-learn."""
