"""What a caller may do: `Memory` for one namespace, `Admin` for the store, and the keys that grant them."""
