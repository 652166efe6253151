"""Grantline finds the grant numbers and funders in scholarly articles."""
