"""Results as sentences, figures, exports and the report."""
