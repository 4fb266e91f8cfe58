"""A typed program. Every conversion in it is explicit, and every name is resolved."""
