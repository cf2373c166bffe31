"""Code that is copied into reproducers, and so needs nothing but torch."""
