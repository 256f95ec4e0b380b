"""The little DOM that scheduling needs. Step numbers are those of the DOM Standard, 2026-07."""
