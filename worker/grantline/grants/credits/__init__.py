"""What an article says of its funding besides grant numbers.

A *credit* is a funder that is named without a number. No number points to it, so the name must be found by itself:
`tagging` proposes the likely few, and `finding` has a ranker judge those by `features` of the sentence and the article.
Both read the sentence through `context`. `gathering` merges the result with the publisher's tags into one entry a
funder. `confidence`, which also knows how its id fared, says which are listed and which can be loaded unseen.
`no_funding` finds the sentence by which an article says that nobody paid.
"""
