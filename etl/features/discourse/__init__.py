"""Fang's five discourse families, and the analyses behind them."""

FAMILY_MODULES = ("coreference", "entity_density", "entity_grid", "relations", "segments")
