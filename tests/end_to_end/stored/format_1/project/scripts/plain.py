print("nothing is compiled")
