"""Result and trace documents in; pages, badges and CI reports out. Runs nothing."""
