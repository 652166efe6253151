"""Word manuscripts, as they print with every tracked change accepted.

`package` takes the XML parts out of the zip, `visibility` says what Word would show of them, and `reader` turns
that into blocks.
"""
