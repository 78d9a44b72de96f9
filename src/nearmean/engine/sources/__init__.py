"""Where rows live. A source cuts them into blocks, and merges what each block reports, in order."""
