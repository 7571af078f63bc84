"""Which of an import's rows correct earlier ones. The outcome is kept in raw.holdings."""
