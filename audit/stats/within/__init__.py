"""The one comparison of people with their competitors, on which every gap within jobs rests."""
