"""Article → grants. A folder is a stage, and imports only those before it.

    text/     select_passages → Passage          the sentences that could speak of funding, as words
    numbers/  find_numbers    → Number           the spans of them that are grant numbers
    funders/  MentionIndex    → Mention          the names in them; a Resolver gives a name its registry entry
    links/    link_funders    → Link             the mention that each number belongs to
    awards/   find_awards     → Award            text and tags merged into one award a grant, with its confidence
    credits/  find_credits    → CreditedMention  the funders that have no number
    people/   find_recipients → Recipient        who holds each award

In each stage, `features.py` says what a model sees and decides nothing. `scoring/` turns features into log-odds for all
of them. `finder.py` runs the stages, in `steps.py` that several articles can take together. `model.py` holds what they
learned, and `migration.py` opens older files.
"""
