"""Which departures explain what a target printed."""
