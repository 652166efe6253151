"""Decides which curators should read an article.

An event's `fields` become a `text`, in which each `dictionary` finds its concepts. For each category the `classifier`
then asks its `rules`, its scorer over the `features`, or both. `storage` and `model` keep it in a model file.
"""
