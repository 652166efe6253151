"""Makes and measures triage models. Only `fitting` and what it imports need scikit-learn."""
