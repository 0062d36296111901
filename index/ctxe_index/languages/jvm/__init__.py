"""What Java and Kotlin share, so that each sees the declarations of the other."""
