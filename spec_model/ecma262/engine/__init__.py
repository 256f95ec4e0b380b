"""The seam to embedded QuickJS: one realm, its thread, and the JavaScript that sets it up."""
