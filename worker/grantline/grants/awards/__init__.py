"""Links and tags → awards: `gathering.find_awards` gives one award for each grant.

An article may give a number several times, in its text and in its tags. Each place is one of the `attributions`, whose
funder is the best of its `options`, and those of one grant are gathered. `confidence` says by `features` whether an
award can be loaded unseen, and `record` writes it down. `namesakes` withholds an id that the text's country belies.
"""
