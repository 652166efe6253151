"""Documents → `examples` for each stage, and a module for each kind of model that is fitted to them."""
