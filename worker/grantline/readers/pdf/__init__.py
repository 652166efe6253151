"""PDF files, which hold placed characters and no paragraphs.

PDFium is native code, so `process` runs it in a `child` that may crash alone. `pages` makes lines of what the child
finds, `layout` follows them across columns and pages, and `reader` makes the article.
"""
