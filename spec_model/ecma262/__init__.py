"""The JavaScript engine: it runs synchronous code, and leaves every queue to the host."""
