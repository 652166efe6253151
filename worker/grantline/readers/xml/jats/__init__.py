"""JATS, the format of most articles, and so the one that is read fastest.

`pruning` cuts what holds no cue before the parser sees it, with the cues as `markup_cues` spells them for raw XML,
once `flattening` has taken out the markup inside words.
`reader` is the vocabulary and the metadata, and `awards` reads the funding markup.
"""
