"""How far voters agree with each other, and automatic methods with them."""
