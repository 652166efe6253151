"""A funder's download → listings.

`tables` opens the packaging and gives rows, whether they were CSV, a workbook, JSON or XML. `layouts` knows each
funder's columns. `cells` reads names and dates, and `download` puts these together and reports what it left out.
"""
