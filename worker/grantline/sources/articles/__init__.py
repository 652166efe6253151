"""Articles as publishers hand them in → one event an article.

`files` walks the paths that a user gives, `packages` opens the layers around an article, and `documents` looks at each
file that comes out. `selection` makes the event from the file that `renditions` and `manifests` show to be the best.
"""
