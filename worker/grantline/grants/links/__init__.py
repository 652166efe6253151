"""Numbers and mentions → links: `linking.link_funders` says which mention each number belongs to.

A ranker chooses by `features`, most of which describe the way from the name to the number in the sentence's `sketch`.
"""
