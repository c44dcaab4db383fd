"""Unity's forward renderer: which program runs for which light, and what it is handed."""
