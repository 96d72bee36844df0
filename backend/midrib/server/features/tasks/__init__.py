"""What a volunteer's browser asks for."""
