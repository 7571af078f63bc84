"""Song lyrics in; a SQL feature store and honest experiments out."""
