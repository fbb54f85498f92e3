"""Files to a Log and its Graphs. Ids become positions here."""
