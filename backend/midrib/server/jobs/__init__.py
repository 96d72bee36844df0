"""Work that is done outside a request. The server names jobs; workers hold their handlers."""
