"""The ways in which a script hands its code to the compiler."""
