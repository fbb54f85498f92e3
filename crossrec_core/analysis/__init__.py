"""Questions put to the models, and how sure the answers are."""
