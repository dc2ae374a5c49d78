"""Tables: a module for each format, and how the columns to read are found."""
