"""Publishers' XML: one parser and one walker, and a vocabulary for each format.

`split` cuts a file of many articles, `parse` and `repair` make a tree, and `document` finds the article in it.
`walk` turns the tree into blocks, steered by `jats/`, `pubmed`, `elsevier`, `wiley` or `tei`.
"""
