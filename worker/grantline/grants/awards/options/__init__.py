"""A number's likeliest names, each resolved → the one funder that paid, and the chance that it did.

The links' ranker goes by the wording, and the linker of ids by one name. Neither sees what the other does, so their
chances cannot just be multiplied: a programme and its owner split a link's chance and mean one funder, and a plain
link can lead to a funder that issues no such numbers. `shortlist` resolves the names that are worth it, and the
`arbiter` weighs each by its `features`.
"""
