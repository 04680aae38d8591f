def proposals(notation):
    return []
