"""Continues a grant model from indexers' verdicts, without the articles that it was trained on.

`verdicts` turns feedback into labelled documents. From them `funders` learns names and number shapes, `formats` the
numbers that no rule offers, `rankers` the weights that find and link numbers, and `confidence` how often the result is
right here. The last two share `adjustment`, which moves a weight only as far as the evidence behind it allows.
`comparison` sets the new model against its parent, and `learner` runs it all. None of it needs the `train` extra.
"""
