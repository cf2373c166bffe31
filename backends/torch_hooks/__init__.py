"""Everything that rests on torch's private API."""
