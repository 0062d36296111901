"""What a rename must know of the language's names."""

from ctxe_index.model.naming import Naming

NAMING = Naming(
    keywords=(
        "Any Self _ as associatedtype await break case catch class continue default defer deinit do else enum"
        " extension fallthrough false fileprivate for func guard if import in init inout internal is let nil"
        " operator precedencegroup private protocol public repeat rethrows return self static struct subscript"
        " super switch throw throws true try typealias var where while"
    ),
    reserved="init|deinit|subscript|callAsFunction",
)
