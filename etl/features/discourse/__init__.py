"""The analyses behind Fang's five discourse families."""
