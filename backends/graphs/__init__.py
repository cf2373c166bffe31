"""Reading, printing and splicing FX graphs."""
