raise ValueError("no data")
