"""From AV-events to lexical items: the boxes of the paper's Figure 1, and the store on disk."""
