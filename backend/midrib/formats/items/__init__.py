"""From a sample to an item's files. The commands and the server's workers share these steps."""
