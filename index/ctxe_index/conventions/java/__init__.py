"""Java with the conventions of its frameworks."""

from ctxe_index.conventions.java.lombok import Lombok

RULES = Lombok()
