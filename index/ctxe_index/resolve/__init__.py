"""From a use to its declarations. It is given a language's rules, and looks none up."""
