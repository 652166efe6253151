"""What an article says of its funding besides grant numbers.

A *credit* is a funder that is named without a number. `finding` chooses the mentions that are credits, by what
`features` shows its ranker. `gathering` merges them with the publisher's tags into one entry a funder, and `confidence`
says which can be loaded unseen. `no_funding` finds the sentence by which an article says that nobody paid.
"""
