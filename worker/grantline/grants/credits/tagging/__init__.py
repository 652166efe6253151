"""Proposes the names of funders without a number, with a semi-Markov conditional random field.

`lattice` lays out every span of a sentence that could be a name. A span's score is the sum of the weights of its
`features`: those of the word that opens it, of each word inside, of the word that closes it, and of the whole. So most
are worked out once a word, not once a span. A *reading* is any set of spans that do not overlap, and its log-odds are
the sum of their scores. `chances` gives each span the share of the odds of all readings that have it.
"""
