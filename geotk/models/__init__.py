"""Where models live; fetching, converting and running them."""
