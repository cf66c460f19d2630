"""The stack-pointer parser (Ma et al. 2018), over eojeols or over chunks."""
