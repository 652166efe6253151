"""Publishers' web pages.

`size` refuses what would be dear to parse, `reader` parses the page and takes its meta tags, and `walk` turns the
body into blocks. `landmarks` says which parts are the site's furniture, and which have a zone.
"""
