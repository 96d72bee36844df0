"""The versioned formats that Midrib writes and reads back."""
