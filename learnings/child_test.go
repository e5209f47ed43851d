package learnings

const childJob = "X"

func runChild(string) {}
