"""What all long work shares: errors, progress, the store of results and parallel tasks."""
