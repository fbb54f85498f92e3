"""Study, the one door, and its saved file. Positions turn back into ids here."""
