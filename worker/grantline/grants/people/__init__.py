"""Who is credited besides: `credits` finds the funders that have no number."""
