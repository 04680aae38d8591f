"""From files to paragraphs of words and formulas, with every macro expanded."""
