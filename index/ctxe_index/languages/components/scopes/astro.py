"""What Astro adds to the frontmatter: `Astro.props`, whose type is the one named `Props`."""

from ctxe_index.languages.components.scopes.lowering import ComponentLowering
from ctxe_index.languages.typescript.scopes.lowering.program import PARTS
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import NOWHERE, TYPE, VALUE, Term


class AstroLowering(ComponentLowering, parts=PARTS):
    grammar = "language_tsx"

    def after_script(self, exported: Term | None) -> None:
        if "Props" in self.scope.names:
            props = terms.Typed(terms.Name("Props", NOWHERE, 0, TYPE))
            self.own_notes.props.append(props)
            astro = self.object_with({"props": props})
            self.bind(Binding("Astro", "import", NOWHERE, 0, 0, 0, VALUE, Flag.HIDDEN, None, astro))
