"""An article's answer: its standing record with people's verdicts applied. Plain code, with no I/O.

`answer` has the shape that is handed out, and makes one from a record and the article's feedback. For each verdict,
`carry_over` says whether it still speaks of this record, and `corrections` rewrites the record to agree with it.
`funders` fills in what a person leaves out of a funder, such as its country and parents.

The ledger and `tail` both come here, so no way of getting a deposit passes a verdict by.
"""
