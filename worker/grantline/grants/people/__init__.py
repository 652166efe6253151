"""Who holds each award.

`names` finds the people in a sentence, and `authors` says which of the article's authors each one is. People who are
listed together form a *party*. `recipients` pairs each grant number or credited funder of the sentence with each party,
and a ranker keeps the pairs that belong together, by what `features` shows it.
"""
