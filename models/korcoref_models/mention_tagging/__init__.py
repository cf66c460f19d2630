"""Neural mention detection: BIO tags over morphemes (Park and Lee 2015; Park 2016)."""
