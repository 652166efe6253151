"""Numbers and mentions → links: `linking.link_funders` says which mention each number belongs to.

A ranker chooses by `features`, most of which describe the way from the name to the number in the sentence's `sketch`.
`layout` has what all numbers of a sentence share. `co_funders` and `programmes` read the rest of a number's credit.
"""
