"""Ruby with the conventions of its frameworks."""

from ctxe_index.conventions.ruby.rails import Rails

RULES = Rails()
