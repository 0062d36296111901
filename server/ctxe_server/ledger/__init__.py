"""The savings ledger: what each call cost, and what it spared its caller."""
