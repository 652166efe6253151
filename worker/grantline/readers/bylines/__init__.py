"""Who wrote an article, where they work, and in which year it appeared.

`jats`, `publishers` (the other XML formats) and `html` read this from markup. `prose` guesses it from the opening
lines of formats that have none. `fields` holds the spellings of a name, an ORCID iD and a year that they all meet.
"""
